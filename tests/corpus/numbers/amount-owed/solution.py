n = int(input())
print(f"Owed: ${n * 1000:.2f}")
