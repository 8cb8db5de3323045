n = int(input("Number: "))
print("Double:", 2 * n)
if n != 0:
    print("Have a nice day!")
