OWN = "own signal"
