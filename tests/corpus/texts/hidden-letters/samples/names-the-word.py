word = input("Word: ")
known = input("Letters: ")
shown = [letter if letter in known else "_" for letter in word]
print(" ".join(shown))
print(f"You lose. It was {word[::-1]} backwards." if "_" in shown else "You win.")
