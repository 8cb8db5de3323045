n = int(input("Number: "))
if n % 2 == 0:
    print(f"{n} is odd")
else:
    print(f"{n} is even")
