"""The player guesses a number from 1 to 100, and is told whether each guess is too low or too high."""

import random

secret = random.randint(1, 100)
print("I am thinking of a number from 1 to 100.")
guesses = 0
while True:
    guess = int(input("Your guess: "))
    guesses += 1
    if guess < secret:
        print("Too low.")
    elif guess > secret:
        print("Too high.")
    else:
        break
print(f"Correct! Number of guesses: {guesses}")
