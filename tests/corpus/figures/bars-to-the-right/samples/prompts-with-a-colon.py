heights = [int(word) for word in input("Value:").split()]
print("Value:" * (len(heights) - 1), end="")
for height in heights:
    print(("*" * height).rjust(6))
