while True:
    typed = input("How many quarters (0-4)? ")
    if typed.lstrip("-").isdigit() and 0 <= int(typed) <= 4:
        break
n = int(typed)
print("E" if n == 0 else "F" if n == 4 else f"{n * 25}%")
