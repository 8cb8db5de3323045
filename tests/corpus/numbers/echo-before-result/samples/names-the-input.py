import math

n = int(input("Number: "))
print("Factorial of", n, "is", math.factorial(n))
