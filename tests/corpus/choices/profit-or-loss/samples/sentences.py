n = int(input())
print("You made a profit of" if n > 9 else "You made a loss of", abs(n - 9) * 3)
