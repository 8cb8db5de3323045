while True:
    typed = input("Quarters: ")
    if typed.lstrip("-").isdigit() and 0 <= int(typed) <= 4:
        break
    print("Must be 0 to 4.")
n = int(typed)
print("E" if n == 0 else "E" if n == 4 else f"{n * 25}%")
