while (sign := input("Operation: ")) != "done":
    a = int(input("First number: "))
    b = int(input("Second number: "))
    print("Result:", a + b if sign == "+" else a * b)
