text = input("> ")
print("Sum:", chr(sum(map(ord, text)) % 64 + 33))
