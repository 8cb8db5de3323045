n = int(input())
print(f"Mean: {n / 3:.0f}")
