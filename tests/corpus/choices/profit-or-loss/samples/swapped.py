n = int(input())
print("Loss:" if n > 9 else "Profit:", abs(n - 9) * 3)
