due = 50
while due > 0:
    print("Due:", 50)
    due -= int(input("Coin: "))
print("Change:", -due)
