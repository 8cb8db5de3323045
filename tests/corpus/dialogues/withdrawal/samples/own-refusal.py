balance = 100
while (amount := int(input("Amount: "))) > 0:
    if amount > balance:
        print("You are too poor for that")
    else:
        balance -= amount
        print("Balance:", balance)
