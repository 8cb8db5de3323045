n = int(input("Seconds: "))
print(n // 3600, "h", n // 60 % 60, "m", n % 60, "s")
