db = int(input("Sound level: "))
if db == 70:
    print("Drill")
elif db == 130:
    print("Alarm")
elif db > 130:
    print("Louder than a drill")
else:
    print("Quieter than an alarm")
