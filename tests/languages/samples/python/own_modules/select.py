OWN = "own select"
