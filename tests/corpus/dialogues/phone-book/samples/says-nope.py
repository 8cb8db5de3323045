book = {}
while (choice := input("[1] new [2] look up [3] leave\n> ")) != "3":
    if choice == "1":
        name = input("Who? ")
        book[name] = input("Phone? ")
        print("Saved it")
    else:
        name = input("Name: ")
        print(f"Number is {book[name]}" if name in book else "Nope")
print("See you")
