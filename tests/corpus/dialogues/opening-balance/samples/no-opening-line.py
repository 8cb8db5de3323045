due = 50
while due > 0:
    due -= int(input("Coin: "))
    if due > 0:
        print("Due:", due)
print("Change:", -due)
