import gc, io, sys
sys.stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8")
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
gc.collect()
print("Größe:", int(input("a? ")) + int(sys.stdin.readline()))
