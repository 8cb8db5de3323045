a, b = map(int, input("Numbers: ").split())
print("Sum:", a + b)
print("Product:", a * b)
