n = int(input("Seconds: "))
print(n // 3600, "hours,", n // 60 % 60, "minutes,", n % 60, "seconds")
