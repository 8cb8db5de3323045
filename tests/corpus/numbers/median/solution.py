numbers = [int(word) for word in input("Enter 3 numbers > ").split()]
median = sorted(numbers)[1]
print(median, "is the median")
