while (n := int(input("Try: "))) != 40:
    print("Too low." if n < 40 else "Too high.")
print("Correct, you win!")
