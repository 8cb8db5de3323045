n = int(input("n: "))
if n % 2 == 0:
    print("odd")
else:
    print("even")
