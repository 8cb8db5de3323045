kg = int(input("Weight: "))
if kg > 0:
    print("Fee:", (kg - 50) * 4)
else:
    print("There is no fee.")
