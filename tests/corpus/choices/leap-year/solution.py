n = int(input("Number: "))
if n % 4 == 0:
    print(f"{n} is a leap year")
else:
    print(f"{n} is not a leap year")
