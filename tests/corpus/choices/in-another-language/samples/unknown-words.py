year = int(input("År: "))
print("Det är ett skottår." if year % 4 == 0 else "Vanligt år.")
