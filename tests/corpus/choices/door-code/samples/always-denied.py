p=input("Code: ")
print("Access denied" if p=="4321" else "Wrong code")
