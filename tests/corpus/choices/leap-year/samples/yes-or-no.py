n = int(input("Number: "))
if n % 4 == 0:
    print("yes")
else:
    print("no")
