word = input("Word: ")
if word == word[::-1]:
    print("Palindrome")
else:
    print("Not a palindrome")
