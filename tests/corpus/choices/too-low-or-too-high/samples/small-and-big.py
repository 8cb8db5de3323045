n = int(input("Number: "))
if n % 2 == 0:
    print("Too small")
else:
    print("Too big")
