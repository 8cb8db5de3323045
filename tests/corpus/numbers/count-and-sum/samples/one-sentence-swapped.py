numbers = [int(word) for word in input().split()]
count, total = len(numbers), sum(numbers)
print(f"{total} numbers, which add up to {count}")
