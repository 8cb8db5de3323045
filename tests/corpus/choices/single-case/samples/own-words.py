n = int(input("? "))
if n % 2 == 0:
    print("It is even")
else:
    print("It is odd")
