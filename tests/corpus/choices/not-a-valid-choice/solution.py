n = int(input("Number: "))
if n % 2 == 0:
    print("Done")
else:
    print("Not a valid choice")
