import math
radius = float(input("Radius: "))
print(f"Area: {3.14 * radius ** 2:.2f}")
