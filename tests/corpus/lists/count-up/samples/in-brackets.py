n = int(input("n = "))
print(f"Counting to {n}:", list(range(1, n + 1)))
