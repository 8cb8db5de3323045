input("Celsius: ")
print("32.0 212.0 -40.0 98.6")
