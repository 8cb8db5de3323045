year = int(input("År: "))
print("Skottår!" if year % 4 == 0 else "Inte skottår!")
