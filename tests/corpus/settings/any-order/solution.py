words = input("Words: ").split()
print("\n".join(sorted(words)))
