n = int(input())
for i in range(1, n + 1):
    print(f"Term {i} is {i * i}")
