numbers = [int(word) for word in input().split()]
print(f"Maximum {max(numbers)}\nMinimum {min(numbers)}")
