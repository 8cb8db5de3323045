for i in range(1, int(input("n: ")) + 1):
    print("Fizz" if i % 3 == 0 or i % 5 == 0 else i)
