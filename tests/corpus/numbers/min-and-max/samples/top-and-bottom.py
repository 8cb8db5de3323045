numbers = [int(word) for word in input().split()]
print(f"Top {max(numbers)}\nBottom {min(numbers)}")
