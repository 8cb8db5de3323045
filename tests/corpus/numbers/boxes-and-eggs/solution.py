boxes, eggs = divmod(int(input()), 4)
print(f"There are {boxes} boxes and {eggs} eggs")
