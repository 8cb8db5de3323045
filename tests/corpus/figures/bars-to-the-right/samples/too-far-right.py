heights = [int(word) for word in input("Next -> ").split()]
print("Next -> " * (len(heights) - 1), end="")
for height in heights:
    print(("*" * height).rjust(7))
