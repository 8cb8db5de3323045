n = int(input("Number: "))
if n % 4 == 0:
    print(f"{n} is divisible")
else:
    print(f"{n} is not divisible")
