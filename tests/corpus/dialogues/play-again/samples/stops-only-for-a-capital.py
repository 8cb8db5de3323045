while True:
    print("Square:", int(input("Number: ")) ** 2)
    if input("Again? ") == "N":
        break
print("Bye")
