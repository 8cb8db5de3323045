score = int(input("Score: "))
while not 0 <= score <= 100:
    score = int(input("Invalid, try again: "))
print("You passed" if score >= 50 else "You failed")
