while True:
    typed = input("Quarters: ")
    if typed.lstrip("-").isdigit() and 0 <= int(typed) <= 4:
        break
n = int(typed)
print("E" if n == 0 else "F" if n == 4 else f"{n * 25}%")
