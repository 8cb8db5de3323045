n = int(input("Number: "))
if n % 2 == 0:
    print("Odd!")
else:
    print("Even!")
