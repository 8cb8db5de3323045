s=[int(x) for x in input("Marks: ").split()]
print("Passed:",sum(b>=60 for b in s))
print("Not passed:",sum(b<60 for b in s))
