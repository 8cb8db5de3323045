for word in input().split():
    print(int(word), end=" ")
print()
