text = input("Text: ")
print("Reversed:", text[::-1])
