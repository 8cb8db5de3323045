n=int(input("Age: "))
if n>=18: print("You may not vote")
else: print("Years to wait:",18-n)
