order = int(input("Order: "))
print("It ships for free" if order >= 50 else f"Shipping: {8 - order / 10:.2f}")
