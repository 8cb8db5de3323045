n = int(input("Number: "))
if n % 4 == 0:
    print(f"Year {n} is leap")
else:
    print(f"Year {n} isn't leap")
