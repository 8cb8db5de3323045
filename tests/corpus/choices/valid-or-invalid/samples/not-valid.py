n = int(input("Number: "))
if n % 4 == 0:
    print("It is valid")
else:
    print("It is not valid")
