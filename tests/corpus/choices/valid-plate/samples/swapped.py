n = int(input("Number: "))
if n % 2 == 0:
    print("Not a valid plate")
else:
    print("A valid plate")
