w = "ant bee cat dog eel fox gnu hen ibis jay".split()
n = int(input("n: "))
for i in range(n):
    print("Word:", w[i % 10] + w[i // 10 % 10] + w[i // 100] + w[n % 10])
