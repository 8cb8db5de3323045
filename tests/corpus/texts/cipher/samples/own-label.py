text = input()
secret = "".join(c if c == " " else chr(ord(c) + 3) for c in text)
print("Your code is", secret)
