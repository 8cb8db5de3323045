length = int(input("Length: "))
unit = input("Unit: ")
metres = length * {"yard": 0.9144, "mile": 1609.34, "chain": 20.1168}[unit]
print(f"{metres:.2f} metres make {length} {unit[1:]}")
