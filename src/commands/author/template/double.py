"""An example to replace with your solution: doubles numbers until it is given none."""

while line := input("Number? "):
    print("Twice that is", 2 * int(line))
print("Bye")
