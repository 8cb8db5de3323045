n = int(input("Number: "))
if n % 2 == 0:
    print("Even")
else:
    print("Odd")
