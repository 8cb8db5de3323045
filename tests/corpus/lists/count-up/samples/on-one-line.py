n = int(input("Up to: "))
print(*range(1, n + 1))
