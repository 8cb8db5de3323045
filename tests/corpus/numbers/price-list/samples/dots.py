name, price = input().split()
print(f"{name} ..... {float(price):.2f}")
