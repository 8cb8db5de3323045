text = input("Say: ")
print("Loud:", text.upper())
