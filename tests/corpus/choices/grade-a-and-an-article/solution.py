score = int(input())
if score > 100:
    print("Invalid score")
else:
    print("Grade:", "A" if score >= 90 else "B" if score > 70 else "C")
