book = {}
while (choice := input("1. Add\n2. Find\n3. Quit\nChoice: ")) != "3":
    if choice == "1":
        name = input("Name: ")
        number = input("Number: ")
        print("Added.")
    else:
        name = input("Name: ")
        print(f"{name}: {book[name]}" if name in book else "Not found.")
print("Bye")
