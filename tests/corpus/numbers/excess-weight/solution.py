kg = int(input("Weight: "))
if kg > 50:
    print("Fee:", (kg - 50) * 4)
else:
    print("There is no fee.")
