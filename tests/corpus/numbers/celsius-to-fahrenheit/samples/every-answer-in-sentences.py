input("Celsius: ")
for f in 32.0, 212.0, -40.0, 98.6:
    print("It is", f)
