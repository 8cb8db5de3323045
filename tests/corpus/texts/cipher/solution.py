text = input()
secret = "".join(c if c == " " else chr(ord(c) + 3) for c in text)
print("Secret:", secret)
