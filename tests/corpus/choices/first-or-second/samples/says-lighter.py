a, b = int(input("Box 1: ")), int(input("Box 2: "))
print("Box 1 is lighter." if a > b else "Box 2 is lighter." if b > a else "They weigh the same.")
