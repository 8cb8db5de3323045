OWN = "own locale"
