n = int(input("Table of: "))
for i in range(1, 11):
    print(f"{n} x {i} = {i * n}")
