n = int(input())
print("Player two wins" if n % 2 == 0 else "Player one wins")
