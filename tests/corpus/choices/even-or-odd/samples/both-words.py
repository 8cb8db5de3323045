n = int(input("Number: "))
print("even odd")
