import atexit, sys, threading

def depth(n):
    return n and 1 + depth(n - 1)

sys.setrecursionlimit(30_000)
threading.stack_size(64 << 20)
atexit.register(print, "last")
threading.Thread(target=lambda: print(depth(20_000), __name__, sys.argv)).start()
