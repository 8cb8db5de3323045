numbers = [int(word) for word in input().split()]
print(f"max: {min(numbers)}, min: {max(numbers)}")
