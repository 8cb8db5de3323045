n=int(input("Number: "))
p=n>1 and all(n%i for i in range(2,n))
if p: print(n+1,"is prime")
else: print(n+1,"is not prime")
