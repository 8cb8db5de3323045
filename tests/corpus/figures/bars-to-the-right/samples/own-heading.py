heights = [int(word) for word in input().split()]
print("Your bars: ...")
for height in heights:
    print(("*" * height).rjust(6))
