speed = int(input("Speed: "))
if speed < 0:
    print("Invalid speed")
elif speed > 80:
    print("Fine:", (speed - 80) * 7)
