n = int(input("Number: "))
if n % 2 == 0:
    print("Par")
else:
    print("Impar")
