n = int(input("? "))
for i in range(1, 11):
    print(f"{i:2} * {n} is {i * n:4}")
