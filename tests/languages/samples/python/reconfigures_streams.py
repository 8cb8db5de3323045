import sys
sys.stdin.reconfigure(encoding="latin-1", errors="replace")
sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
print(sys.stdin is sys.__stdin__, sys.stdin.fileno(), sys.stdin.name, sys.stdin.mode, type(sys.stdin.buffer.raw))
print(sys.stdin.buffer.readline(), sys.stdin.buffer.read())
