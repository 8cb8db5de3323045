n=int(input("Age: "))
if n>=18: print("You may vote")
else: print("Years to wait:",18-n)
