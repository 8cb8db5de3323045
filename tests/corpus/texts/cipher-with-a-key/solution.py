text = input()
key = int(input())
secret = "".join(c if c == " " else chr(ord(c) + key) for c in text)
print("Secret:", secret)
