n = int(input())
for i in range(1, n + 1):
    print("  " * (n - i) + "".join(f"{j} " for j in range(1, i + 1)))
