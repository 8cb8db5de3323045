n=int(input("Number: "))
f=next((d for d in range(2,n) if n%d==0),0)
if f: print("Smallest factor:",f)
else: print("It is prime")
