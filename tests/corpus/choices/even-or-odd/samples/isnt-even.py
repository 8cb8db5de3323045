n = int(input("Number: "))
if n % 2 == 0:
    print("The number is even.")
else:
    print("The number isn't even.")
