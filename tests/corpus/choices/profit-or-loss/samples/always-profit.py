n = int(input())
print("Profit:", abs(n - 9) * 3)
