red, blue = int(input("Red: ")), int(input("Blue: "))
print("Red wins" if red > blue else "Blue wins")
