words = input().split()
for word in sorted(set(words)):
    count = words.count(word)
    print(f"{word}: {count}")
