text = input()
print(text.replace("a a", "   ").replace("a", ""))
