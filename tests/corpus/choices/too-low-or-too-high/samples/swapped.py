n = int(input("Number: "))
if n % 2 == 0:
    print("Too big")
else:
    print("Too small")
