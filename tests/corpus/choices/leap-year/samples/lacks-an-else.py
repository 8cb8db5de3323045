n = int(input("Number: "))
if n % 4 == 0:
    print("Leap yearNot a leap year")
else:
    print("Not a leap year")
