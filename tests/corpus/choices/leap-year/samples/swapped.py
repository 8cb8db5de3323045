n = int(input("Number: "))
if n % 4 == 0:
    print("Not a leap year")
else:
    print("Leap year")
