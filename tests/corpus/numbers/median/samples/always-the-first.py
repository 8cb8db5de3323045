numbers = [int(word) for word in input("Enter 3 numbers > ").split()]
print(numbers[0], "is the median")
