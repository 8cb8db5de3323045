a = int(input("First: "))
b = int(input("Second: "))
if a < b:
    print(a, "is greater than", b)
else:
    print(a, "is greater than", b)
