print(input("x: "))
