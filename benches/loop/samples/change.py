due = 50
while due > 0:
    print("Amount due:", due)
    coin = int(input("Coin: "))
    if coin in (5, 10, 25):
        due -= coin
change = -due
coins = 0
while change >= 5:
    change -= 5
    coins += 1
print("Nickels back:", coins)
