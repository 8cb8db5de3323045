c = int(input("Celsius: "))
f = c * 1.8 + 32
print(f"{c} C is {f:.1f} F")
