import math
r=float(input("Radius: "))
print(f"Area: {math.pi*r*r:.2f}")
