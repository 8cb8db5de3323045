OWN = "own datetime"
