n = int(input())
digit = str(n)
for i in range(1, n + 1):
    print(digit * n if i in (1, n) else digit + "  " * (n - 2) + digit)
