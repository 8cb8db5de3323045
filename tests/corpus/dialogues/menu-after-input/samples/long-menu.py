a, b = int(input("First: ")), int(input("Second: "))
while (key := input("[1] Sum\n[2] Larger\n[3] Leave\nYour pick: ")) != "3":
    if key == "1":
        print("Sum:", a + b)
    elif key == "2":
        print("Larger:", max(a, b))
    else:
        print("Pick 1 to 3, please.")
