number = int(input("Number: "))
print("Square:", number * number)
print("It is", "left" if number % 2 == 0 else "right")
