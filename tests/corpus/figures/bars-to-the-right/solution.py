heights = [int(word) for word in input().split()]
for height in heights:
    print(("*" * height).rjust(6))
