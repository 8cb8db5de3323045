n = int(input("Number: "))
if n % 4 == 0:
    print("Leap year? True")
else:
    print("Leap year? False")
