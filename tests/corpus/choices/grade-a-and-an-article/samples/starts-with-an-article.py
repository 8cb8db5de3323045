score = int(input())
if score > 100:
    print("Invalid score")
else:
    print(f"A score of {score} is grade", "A" if score >= 90 else "B" if score > 70 else "C")
