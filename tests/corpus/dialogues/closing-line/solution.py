n = int(input("Number: "))
print("Double:", 2 * n)
print("Have a nice day!")
