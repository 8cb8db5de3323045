text = input()
print(text.replace("a", " "))
