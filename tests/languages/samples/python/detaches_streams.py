import codecs, io, sys
sys.stdin = io.TextIOWrapper(sys.stdin.detach(), encoding="utf-8")
sys.stdout = codecs.getwriter("utf-8")(sys.stdout.detach())
print([line for line in sys.stdin], "é")
