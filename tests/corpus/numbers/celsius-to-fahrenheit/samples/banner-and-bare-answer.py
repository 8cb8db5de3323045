print("Converter 2.0")
c = int(input("Degrees (-273 to 1000)? "))
f = c * 1.8 + 32
print(f"{f:.1f}")
print("Bye!")
