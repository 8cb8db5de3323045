text = input("> ")
print("Check sum is", chr(sum(map(ord, text)) % 64 + 33))
