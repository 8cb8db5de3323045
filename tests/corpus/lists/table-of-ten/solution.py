n = int(input("Number: "))
for i in range(1, 11):
    print(f"{n} x {i} = {n * i}")
