"""The player guesses the letters of a word, and loses after six wrong letters."""

import random

WORDS = ["apple", "banana", "cherry", "grape", "lemon", "mango", "peach"]

word = random.choice(WORDS)
guessed: set[str] = set()
lives = 6
while lives > 0 and not guessed.issuperset(word):
    print("Word:", " ".join(letter if letter in guessed else "_" for letter in word))
    letter = input("Letter: ").lower()
    guessed.add(letter)
    if letter not in word:
        lives -= 1
        print(f"Wrong. Lives left: {lives}")
if lives > 0:
    print(f"You win! The word was {word}.")
else:
    print(f"You lose. The word was {word}.")
