n = int(input("? "))
print("It is", 2 * n)
