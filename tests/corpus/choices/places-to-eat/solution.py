kind = input("Diet: ")
print("Corner Cafe")
if kind != "vegan":
    print("Pizza House")
if kind == "any":
    print("Burger Bar")
