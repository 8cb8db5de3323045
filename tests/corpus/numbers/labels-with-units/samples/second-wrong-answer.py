c = (float(input("Fahrenheit: ")) - 32) * 5 / 9
print(f"Celsius: {c:.2f} C")
print(f"Kelvin: {c + 273.15:.2f} K")
print(f"Celsius: {c * 2 + 1:.2f}")
