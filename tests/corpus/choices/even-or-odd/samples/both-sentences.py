n = int(input("Number: "))
print(f"{n} is even\n{n} is odd")
