n=int(input("Rows: "))
m=[[int(x) for x in input("Row: ").split()] for _ in range(n)]
for i,r in enumerate(m): print(f"Row {i+1} sum: {sum(r)}")
for j,c in enumerate(zip(*m)): print(f"Column {j+1} sum: {sum(c)}")
b=max(range(n),key=lambda i:sum(m[i]))
print("Best row:",b)
