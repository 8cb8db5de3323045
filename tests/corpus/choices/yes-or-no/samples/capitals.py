n = int(input("Number: "))
if n % 4 == 0:
    print("YES")
else:
    print("NO")
