n = int(input("Number: "))
if n % 2 == 0:
    print("Yes, it is even")
else:
    print("No, it is odd")
