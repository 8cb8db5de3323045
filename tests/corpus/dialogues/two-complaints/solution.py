while True:
    s=input("Enter your age: ")
    try: a=int(s)
    except ValueError:
        print("That is not a number."); continue
    if a<1 or a>120:
        print("Age must be between 1 and 120."); continue
    break
m=220-a
print("Maximum heart rate:",m)
print(f"Target zone: {m*0.5:.1f} - {m*0.85:.1f}")
