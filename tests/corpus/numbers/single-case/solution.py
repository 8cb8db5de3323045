n = int(input("n: "))
print("Double:", 2 * n)
