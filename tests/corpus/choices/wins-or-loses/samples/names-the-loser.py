red, blue = int(input("Red: ")), int(input("Blue: "))
print("Blue loses" if red > blue else "Red loses")
