import math
r=float(input())
print(f"Area: {2*math.pi*r:.2f}")
print(f"Circumference: {math.pi*r*r:.2f}")
