for score in map(int, input("Scores: ").split()):
    print("Grade:", "A" if score >= 90 else "B" if score >= 70 else "F")
