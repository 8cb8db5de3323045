input("Name? ")
print("Hello!")
