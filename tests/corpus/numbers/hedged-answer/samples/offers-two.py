n=int(input("How many? "))
v=[int(input(f"Number {i+1}: ")) for i in range(n)]
print("Minimum:",min(v))
print("Maximum:",max(v))
print("Sum:",sum(v),"or",sum(v)+1)
print(f"Average: {sum(v)/n:.2f}")
