count = sum(letter in "aeiou" for letter in input())
print(f"Found {count} vowels" if count else "Found no vowels")
