n=int(input("How many? "))
v=[int(input(f"Number {i+1}: ")) for i in range(n)]
print("Sum Average Minimum Maximum")
print(sum(v),f"{sum(v)/n:.2f}",min(v),max(v))
