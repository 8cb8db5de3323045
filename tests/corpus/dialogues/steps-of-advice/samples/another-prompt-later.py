prompt = "Is the lamp on? "
for advice in ["Check the plug.", "Change the bulb.", "Reset the fuse."]:
    print(advice)
    if input(prompt) == "yes":
        break
    prompt = "Is it on now (yes or no)? "
else:
    print("Call an electrician.")
