mine, other = int(input("Your die: ")), int(input("Computer's die: "))
print("A tie." if mine == other else "You win!" if mine > other else "You lose!")
