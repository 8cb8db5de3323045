amount, years = map(int, input().split())
for year in range(1, years + 1):
    amount *= 2
    print(f"After year {year - 1} you have ${amount}")
