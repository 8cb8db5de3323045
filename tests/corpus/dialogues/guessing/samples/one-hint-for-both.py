while (n := int(input("Guess: "))) != 50:
    print("Wrong")
print("Correct!")
