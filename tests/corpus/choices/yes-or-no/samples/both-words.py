n = int(input("Number: "))
print("yes no")
