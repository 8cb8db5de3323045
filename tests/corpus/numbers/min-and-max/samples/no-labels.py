numbers = [int(word) for word in input().split()]
print(f" {min(numbers)} {max(numbers)}")
