n = int(input("Number: "))
if n % 2 == 0:
    print("red beats blue")
else:
    print("blue beats red")
