text = input()
print(text.upper().replace("!", ""))
