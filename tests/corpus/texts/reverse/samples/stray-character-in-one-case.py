text = input("Text: ")
print("Reversed:", text[::-1] + ("?" if text == "hello" else ""))
