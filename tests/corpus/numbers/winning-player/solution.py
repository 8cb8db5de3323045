n = int(input())
print("Player 1 wins" if n % 2 == 0 else "Player 2 wins")
