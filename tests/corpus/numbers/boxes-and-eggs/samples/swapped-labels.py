boxes, eggs = divmod(int(input()), 4)
print(f"{boxes} eggs, {eggs} boxes")
