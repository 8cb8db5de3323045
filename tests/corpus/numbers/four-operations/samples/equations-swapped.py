a, b = map(int, input().split())
print(f"{a} + {b} = {a * b}")
print(f"{a} x {b} = {a + b}")
