n = int(input())
print(2 * n)
print("Took", 3 * n, "ms")
