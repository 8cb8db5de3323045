numbers = [int(word) for word in input().split()]
count, total = len(numbers), sum(numbers)
print(f"{count} numbers, which add up to {total}")
