n = int(input("Side: "))
print("Edges:", 12 * n)
print("Volume:", n ** 3)
