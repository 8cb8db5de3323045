n = int(input("Seconds: "))
print(n // 3600, "days,", n // 60 % 60, "hours,", n % 60, "minutes")
