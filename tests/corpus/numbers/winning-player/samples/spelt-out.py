n = int(input())
print("Player one wins" if n % 2 == 0 else "Player two wins")
