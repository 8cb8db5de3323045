score = int(input("Score > "))
tens = (score + 1) // 10
if tens < 6:
    print("Student has failed the course")
else:
    letter = "DCBAA"[tens - 6]
    print(f"Student has an {letter} grade")
