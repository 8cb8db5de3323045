import math
radius = float(input("Radius: "))
print(f"Area: {math.pi * radius ** 2:.2f}")
