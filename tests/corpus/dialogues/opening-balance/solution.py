due = 50
while due > 0:
    print("Due:", due)
    due -= int(input("Coin: "))
print("Change:", -due)
