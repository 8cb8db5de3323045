a, b = int(input("First: ")), int(input("Second: "))
while (key := input("1) Sum  2) Larger  3) Leave\nChoice: ")) != "3":
    if key == "1":
        print("Sum:", a + b)
    elif key == "2":
        print("Larger:", max(a, b))
    else:
        print("There is no such item.")
