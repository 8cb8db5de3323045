numbers = [int(word) for word in input("3 numbers: ").split()]
print("You entered", *numbers)
print("The median is 0.")
