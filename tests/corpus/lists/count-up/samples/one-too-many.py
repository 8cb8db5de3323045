n = int(input("Up to: "))
for i in range(1, n + 2):
    print(i)
