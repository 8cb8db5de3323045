s=42;k=0
while True:
    g=int(input("Guess: "));k+=1
    if g<s: print("Too low")
    elif g>s: print("Too high")
    else:
        print(f"Correct! {k} tries");break
