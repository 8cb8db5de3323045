score = int(input("Score > "))
tens = score // 10
if tens < 6:
    print("The student fails.")
else:
    letter = "DCBAA"[tens - 6]
    print(f"Stdent has a {letter} grade.")
