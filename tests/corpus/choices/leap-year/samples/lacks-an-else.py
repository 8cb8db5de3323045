n = int(input("Number: "))
if n % 4 == 0:
    print("Leap year", end="")
print("Not a leap year")
