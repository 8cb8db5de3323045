while (n := int(input("Guess: "))) != 50:
    print("Go up" if n < 50 else "Go down")
print("Correct!")
