import math

n = int(input("Number: "))
while n < 1:
    n = int(input("It must be at least 1, try again: "))
print("Factorial of", n, "is", math.factorial(n))
