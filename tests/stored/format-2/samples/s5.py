number = int(input("Number: "))
print("Square:", number ** 3)
print("It is", "even" if number % 2 == 0 else "odd")
