for row, height in enumerate(map(int, input().split()), 1):
    print(f"{row} | " + "*" * height)
