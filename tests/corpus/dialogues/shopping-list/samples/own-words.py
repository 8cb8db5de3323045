items = []
while True:
    command = input("> ")
    if command.startswith("add "):
        items.append(command[4:])
    elif items:
        for item in items:
            print("-", item)
    else:
        print("Your list is empty.")
