input("Name? ")
print("Hello, world!")
