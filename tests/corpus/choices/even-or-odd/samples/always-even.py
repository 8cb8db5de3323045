n = int(input("Number: "))
print(f"{n} is even")
