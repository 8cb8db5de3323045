n = int(input("Number: "))
if n % 2 == 0:
    print("It is AM")
else:
    print("It is PM")
