while (n := int(input("Guess: "))) != 50:
    print("Your guess is too low." if n < 50 else "Your guess is too high.")
print("You got it")
