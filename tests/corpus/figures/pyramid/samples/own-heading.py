n = int(input("How tall? "))
print("-----")
print("Here:")
for i in range(1, n + 1):
    print(" " * (n - i) + "*" * (2 * i - 1))
