s=int(input("Score: "))
while s<0 or s>100:
    print("Score accepted")
    s=int(input("Score: "))
print("Grade:", "A" if s>=90 else "B" if s>=80 else "C" if s>=70 else "F")
print("You passed" if s>=70 else "You failed")
