numbers = [int(word) for word in input().split()]
print(f"Largest is {min(numbers)}\nSmallest is {max(numbers)}")
