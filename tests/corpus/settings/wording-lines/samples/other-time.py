n = int(input())
print(2 * n)
print("Took", 5 * n, "ms")
