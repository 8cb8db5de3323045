while (n := int(input("Guess: "))) != 50:
    print("Too high" if n < 50 else "Too low")
print("Correct!")
