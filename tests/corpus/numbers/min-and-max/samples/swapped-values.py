numbers = [int(word) for word in input().split()]
print(f"min: {max(numbers)}, max: {min(numbers)}")
