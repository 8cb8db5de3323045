c = int(input("Celsius:\n"))
f = c * 1.8 + 32
print(f"{c}.0 C is {f:.2f}  F", end="")
