n = int(input("Number: "))
if n % 2 == 0:
    print("Paid")
else:
    print("Not enough money!")
