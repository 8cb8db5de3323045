n = int(input("Number: "))
if n < 1:
    pass
else:
    print(f"The divisors of {n} are:")
    for d in range(1, n + 1):
        if n % d == 0:
            print(d)
