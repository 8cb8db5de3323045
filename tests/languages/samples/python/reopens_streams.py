import os, sys
sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, closefd=False)
sys.stdin = open(sys.stdin.fileno(), encoding="utf-8", closefd=False)
print(2 * int(input("n? ")))
