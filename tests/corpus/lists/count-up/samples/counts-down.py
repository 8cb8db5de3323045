n = int(input("Up to: "))
for i in range(n, 0, -1):
    print(i)
