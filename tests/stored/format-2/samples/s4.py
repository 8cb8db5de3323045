number = int(input("Number: "))
print("Square:", number * number)
print("It is", "blue" if number % 2 == 0 else "green")
