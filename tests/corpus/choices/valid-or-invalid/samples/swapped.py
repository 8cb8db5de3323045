n = int(input("Number: "))
if n % 4 == 0:
    print("invalid")
else:
    print("valid")
