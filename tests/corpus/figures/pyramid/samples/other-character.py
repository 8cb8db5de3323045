n = int(input("Height: "))
for i in range(1, n + 1):
    print(" " * (n - i) + "#" * (2 * i - 1))
