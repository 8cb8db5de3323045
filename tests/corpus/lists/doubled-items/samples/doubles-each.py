v=list(map(int,input("Numbers: ").split()))
print("Sorted:",*sorted(v+v))
