CODES = {"A": ".-", "E": ".", "M": "-.-", "S": "...", "T": "-"}
word = input("Word: ")
print(" ".join(CODES[letter] for letter in word))
