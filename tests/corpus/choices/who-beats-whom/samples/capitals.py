n = int(input("Number: "))
if n % 2 == 0:
    print("Red beats Blue!")
else:
    print("Blue beats Red!")
