c = int(input(""))
f = c * 1.8 + 32
print(f"That is {f:.1f}°F, or {c + 273.15:.2f} kelvin.")
