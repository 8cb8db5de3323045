word = input("Word: ")
known = input("Letters: ")
shown = [letter if letter in known else "_" for letter in word]
print("".join(shown))
print("You lose." if "_" in shown else "You win.")
