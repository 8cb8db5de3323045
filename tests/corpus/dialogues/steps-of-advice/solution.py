for advice in ["Check the plug.", "Change the bulb.", "Reset the fuse."]:
    print(advice)
    if input("Is the lamp on? ") == "yes":
        break
else:
    print("Call an electrician.")
