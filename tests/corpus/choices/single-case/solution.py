n = int(input("n: "))
if n % 2 == 0:
    print("even")
else:
    print("odd")
