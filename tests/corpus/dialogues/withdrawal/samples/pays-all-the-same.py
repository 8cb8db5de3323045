balance = 100
while (amount := int(input("Amount: "))) > 0:
    if amount > balance:
        print("Insufficient funds")
    balance -= amount
    print("Balance:", balance)
