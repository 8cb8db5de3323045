word = input("Word: ")
if word == word[::-1]:
    print(f"Yes, \"{word}\" is a palindrome!")
else:
    print(f"No, \"{word}\" isn't a palindrome.")
