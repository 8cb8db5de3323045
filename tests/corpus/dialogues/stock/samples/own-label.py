stock = {}
while (words := input("> ").split())[0] != "quit":
    change = int(words[2]) if words[0] == "add" else -int(words[2])
    if stock.get(words[1], 0) + change < 0:
        print("Too few.")
    else:
        stock[words[1]] = stock.get(words[1], 0) + change
        print("Count:", stock[words[1]])
