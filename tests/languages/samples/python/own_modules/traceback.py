OWN = "own traceback"
