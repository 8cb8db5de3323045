n = int(input("Up to: "))
for i in range(n + 1):
    print(i)
