a, b = int(input("Box 1: ")), int(input("Box 2: "))
print("The first box is heavier." if a > b else "The second box is heavier." if b > a else "They weigh the same.")
