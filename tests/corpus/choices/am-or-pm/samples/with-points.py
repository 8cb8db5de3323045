n = int(input("Number: "))
if n % 2 == 0:
    print("It is a.m.")
else:
    print("It is p.m.")
