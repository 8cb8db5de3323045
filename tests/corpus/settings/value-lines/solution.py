n = int(input())
print(2 * n)
print("Unit: cm")
