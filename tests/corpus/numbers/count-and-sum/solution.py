numbers = [int(word) for word in input().split()]
count, total = len(numbers), sum(numbers)
print("Numbers:", count)
print("Sum:", total)
