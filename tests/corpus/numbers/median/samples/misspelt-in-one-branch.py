numbers = [int(word) for word in input("? ").split()]
if numbers[0] < numbers[1] < numbers[2]:
    print(numbers[1], "is the medain")
else:
    print(sorted(numbers)[1], "is the median")
