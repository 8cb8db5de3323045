x = float(input("x: "))
print(f"Rounded: {x:.2f}")
