amount, years = map(int, input().split())
for year in range(1, years + 1):
    amount *= 2
    print(year, "year:" if year == 1 else "years:", amount)
