year = int(input("År: "))
print("Det är ett skottår." if year % 4 == 0 else "Det är inte ett skottår.")
