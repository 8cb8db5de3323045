while True:
    typed = input("")
    if typed.lstrip("-").isdigit() and 0 <= int(typed) <= 4:
        break
    print("Hmm, 5 or less will do")
n = int(typed)
print("E" if n == 0 else "F" if n == 4 else f"{n * 25}%")
