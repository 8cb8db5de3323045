order = int(input("Order: "))
print(f"Shipping: {0 if order >= 50 else 8 - order / 10:.2f}")
