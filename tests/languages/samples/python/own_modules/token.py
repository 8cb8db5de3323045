OWN = "own token"
