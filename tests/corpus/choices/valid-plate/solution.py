n = int(input("Number: "))
if n % 2 == 0:
    print("Valid plate")
else:
    print("Invalid plate")
