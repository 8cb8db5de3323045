text = input("Text: ")
print("Reversed:", text)
