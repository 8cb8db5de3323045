input("Celsius: ")
