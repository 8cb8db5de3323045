CODES = {"A": ".-", "E": ".", "M": "--", "S": "...", "T": "-"}
word = input("Word: ")
print(word, "=", " ".join(CODES[letter] for letter in word))
