n = int(input("Number: "))
print("Done")
