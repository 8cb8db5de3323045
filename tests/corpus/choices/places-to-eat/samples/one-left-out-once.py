kind = input("Diet: ")
if kind != "any":
    print("Corner Cafe")
if kind != "vegan":
    print("Pizza House")
if kind == "any":
    print("Burger Bar")
