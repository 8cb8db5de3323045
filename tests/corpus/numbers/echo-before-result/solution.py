import math

print("The factorial is", math.factorial(int(input("Number: "))))
