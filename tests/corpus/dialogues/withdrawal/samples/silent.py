balance = 100
while (amount := int(input("Amount: "))) > 0:
    if amount > balance:
        pass
    else:
        balance -= amount
        print("Balance:", balance)
