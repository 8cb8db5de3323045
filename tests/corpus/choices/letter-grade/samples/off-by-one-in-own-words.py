score = int(input("Score > "))
tens = (score + 1) // 10
if tens < 6:
    print("You failed")
else:
    letter = "DCBAA"[tens - 6]
    print(f"You get {letter}")
