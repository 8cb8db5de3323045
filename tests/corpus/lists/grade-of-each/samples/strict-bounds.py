for score in map(int, input("Scores: ").split()):
    print(score, "earns", "A" if score > 90 else "B" if score > 70 else "F")
