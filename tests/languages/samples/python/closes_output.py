import sys
print(input())
sys.stdout.close()
sys.stdin.read()
