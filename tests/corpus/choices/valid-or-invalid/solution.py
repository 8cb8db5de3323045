n = int(input("Number: "))
if n % 4 == 0:
    print("Valid")
else:
    print("Invalid")
