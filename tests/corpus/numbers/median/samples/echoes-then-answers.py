numbers = [int(word) for word in input("3 numbers: ").split()]
median = sorted(numbers)[1]
print("You entered", *numbers)
print(f"The median is {median}.")
