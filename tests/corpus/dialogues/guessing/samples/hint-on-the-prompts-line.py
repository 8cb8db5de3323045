while (n := int(input("Guess: "))) != 50:
    print("Too low!" if n < 50 else "Too high!", end=" ")
print("Well done")
