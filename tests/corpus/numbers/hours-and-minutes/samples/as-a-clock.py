hours, minutes = divmod(int(input()), 60)
print(f"{hours:02}:{minutes:02}")
