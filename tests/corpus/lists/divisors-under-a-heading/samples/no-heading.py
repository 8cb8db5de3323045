n = int(input("Number: "))
if n < 1:
    print("That is not a valid number.")
else:
    for d in range(1, n + 1):
        if n % d == 0:
            print(d)
