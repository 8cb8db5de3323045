db = int(input("Sound level: "))
if db == 70:
    print("The level of an alarm")
elif db == 130:
    print("The level of a drill")
elif db > 130:
    print("Louder than a drill")
else:
    print("Quieter than an alarm")
