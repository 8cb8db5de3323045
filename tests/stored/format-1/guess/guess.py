"""Guess my number."""

while (guess := int(input("Guess: "))) != 37:
    print("higher" if guess < 37 else "lower")
print("right")
