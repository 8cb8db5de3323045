days = int(input("Days: "))
if days > 14:
    print("Fee:", (days - 14) * 3)
