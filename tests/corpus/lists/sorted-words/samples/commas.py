words = input("Words: ").split()
print(", ".join(sorted(words)))
