text = input()
secret = "".join(c if c == " " else chr(ord(c) + 2) for c in text)
print("Secret:", secret)
