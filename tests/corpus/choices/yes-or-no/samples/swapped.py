n = int(input("Number: "))
if n % 4 == 0:
    print("no")
else:
    print("yes")
