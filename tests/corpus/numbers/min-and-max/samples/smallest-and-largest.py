numbers = [int(word) for word in input().split()]
print(f"Smallest is {min(numbers)}\nLargest is {max(numbers)}")
