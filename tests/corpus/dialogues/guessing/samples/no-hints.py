while (n := int(input("Guess: "))) != 50:
    pass
print("Correct!")
