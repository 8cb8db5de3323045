p=input("Code: ")
print("Access granted" if p=="4321" else "Wrong code")
