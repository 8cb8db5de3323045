number = int(input("Number: "))
print("Square:", number * number
print("It is", "even" if number % 2 == 0 else "odd")
