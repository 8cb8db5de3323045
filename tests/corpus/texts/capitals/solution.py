text = input()
print(text.upper())
