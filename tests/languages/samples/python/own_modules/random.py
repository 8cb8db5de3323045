OWN = "own random"
