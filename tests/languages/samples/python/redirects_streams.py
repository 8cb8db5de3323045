import contextlib, io, sys

class Tee:
    def __init__(self):
        self.text = ""

    def write(self, text):
        self.text += text

sys.stdout = tee = Tee()
print(sys.stdin.readline())
sys.stdout = sys.__stdout__
with contextlib.redirect_stdout(io.StringIO()) as kept:
    second = input("hidden? ")
sys.stdin = io.StringIO("own\n")
print(repr(tee.text), kept.getvalue(), second, input())
sys.stdin = sys.__stdin__
try:
    input()
except EOFError:
    print("end")
