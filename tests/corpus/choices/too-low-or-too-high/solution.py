n = int(input("Number: "))
if n % 2 == 0:
    print("Too low!")
else:
    print("Too high!")
