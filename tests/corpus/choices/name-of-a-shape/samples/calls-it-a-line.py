sides = int(input("Sides: "))
NAMES = {3: "Triangle", 4: "Square", 5: "Pentagon"}
print(NAMES.get(sides, "Line"))
