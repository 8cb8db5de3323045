number = int(input("Number: "))
print("Square:", number * number)
print("It is", "paired" if number % 2 == 0 else "unpaired")
