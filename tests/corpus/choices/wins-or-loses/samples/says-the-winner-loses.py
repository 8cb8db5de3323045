red, blue = int(input("Red: ")), int(input("Blue: "))
print("Red loses" if red > blue else "Blue loses")
