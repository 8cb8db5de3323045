n = int(input("Number: "))
if n % 2 == 0:
    print("Blue beats red.")
else:
    print("Red beats blue.")
