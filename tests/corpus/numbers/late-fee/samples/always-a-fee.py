days = int(input("Days: "))
if days > 0:
    print("Fee:", (days - 14) * 3)
else:
    print("Returned in time.")
