n = int(input("Number: "))
if n % 2 == 0:
    print("A valid plate")
else:
    print("Not a valid plate")
