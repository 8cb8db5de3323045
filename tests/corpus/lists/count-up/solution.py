n = int(input("Up to: "))
for i in range(1, n + 1):
    print(i)
