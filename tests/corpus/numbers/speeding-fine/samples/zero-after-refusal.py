speed = int(input("Speed: "))
if speed < 0:
    print("Invalid speed")
if speed < 0 or speed > 80:
    print("Fine:", max(speed - 80, 0) * 7)
