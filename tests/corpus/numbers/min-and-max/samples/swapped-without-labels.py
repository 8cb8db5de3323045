numbers = [int(word) for word in input().split()]
print(f" {max(numbers)} {min(numbers)}")
