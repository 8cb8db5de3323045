boxes, eggs = divmod(int(input()), 4)
print("Eggs left:", eggs)
print("Boxes:", boxes)
