n = int(input())
print("Profit:" if n > 9 else "Loss:", abs(n - 9) * 3)
