score = int(input("Score > "))
tens = score // 10
if tens < 6:
    print("Student has passed the course")
else:
    letter = "DCBAA"[tens - 6]
    print(f"Grade: {letter}")
