word, tried = "garden", ""
while True:
    print("Unused Letters:", "".join(c for c in "abcdefghijklmnopqrstuvwxyz" if c not in tried))
    pick = input("Pick one: ")
    tried += pick
    print("Hit:" if pick in word else "Miss:", "".join(c if c in tried else "_" for c in word))
