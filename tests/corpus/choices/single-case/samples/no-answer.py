input("n: ")
print()
