c = input("Celsius: ")
print(c, "C is 5 F")
