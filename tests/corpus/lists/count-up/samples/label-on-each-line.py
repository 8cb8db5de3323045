n = int(input("n = "))
for i in range(1, n + 1):
    print("Number", i)
