while True:
    s=input("Enter your age: ")
    try: a=int(s)
    except ValueError:
        print("Invalid age, try again."); continue
    if a<1 or a>120:
        print("Invalid age, try again."); continue
    break
m=220-a
print("Maximum heart rate:",m)
print(f"Target zone: {m*0.5:.1f} - {m*0.85:.1f}")
