choice = input("1) Add 2) Multiply: ")
a, b = map(int, input("Numbers: ").split())
if choice == "1":
    print("Sum:", a + b)
else:
    print("Product:", a * b)
