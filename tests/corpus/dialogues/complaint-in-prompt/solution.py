score = int(input("Score: "))
while not 0 <= score <= 100:
    print("Invalid score")
    score = int(input("Score: "))
print("You passed" if score >= 50 else "You failed")
