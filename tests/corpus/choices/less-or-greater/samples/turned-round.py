a = int(input("First: "))
b = int(input("Second: "))
if a < b:
    print(b, "is greater than", a)
else:
    print(a, "is greater than", b)
