c = (float(input("Fahrenheit: ")) - 32) * 5 / 9
print(f"Kelvin: {c:.2f} C")
print(f"Celsius: {c + 273.15:.2f} K")
