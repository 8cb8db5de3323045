text = input("Type a text")
print(f"'{text}' backwards is '{text[::-1]}'.")
