def distance(a, b):
    if a > b:
        return «a - b|a + b»
    return «b - a|b»


def product(a, b):
    return «a * b|a * a»


def is_even(n):
    return n % 2 == «0|1»


if __name__ == "__main__":
    a = int(input("First number: "))
    b = int(input("Second number: "))
    print("Distance:", distance(a, b))
    print("Product:", product(a, b))
    print("Even" if is_even(a) else "Odd")
