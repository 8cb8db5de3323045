print("Sum:", int(input("First: ")) + int(input("Second: ")))
