text = input()
print("  ".join(reversed(text.split())))
