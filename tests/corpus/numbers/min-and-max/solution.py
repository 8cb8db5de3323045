numbers = [int(word) for word in input().split()]
print(f"min: {min(numbers)}, max: {max(numbers)}")
