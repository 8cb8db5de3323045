n = int(input("Number: "))
if n % 2 == 0:
    print("Higher")
else:
    print("Lower")
