hours, minutes = divmod(int(input()), 60)
print(f"{hours} hours, {minutes} minutes")
