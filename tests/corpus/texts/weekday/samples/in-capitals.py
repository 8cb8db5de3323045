days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
n = int(input("Day: "))
print(f"It is {days[n].upper()}.")
