while True:
    c=input("1 km to miles, 2 miles to km, 3 kg to lb, 0 exit: ")
    if c=="0": break
    if c not in ("1","2","3"):
        print("No such option"); continue
    v=float(input("Value: "))
    if c=="1": print(f"{v} km = {v/1.609:.2f} miles")
    if c=="2": print(f"{v} miles = {v*1.609:.2f} km")
    if c=="3": print(f"{v} kg = {v*2.205:.2f} lb")
print("Bye")
