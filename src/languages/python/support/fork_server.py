"""Makes a fork server of a Python that has started: each copy of it runs one script, as `python3 SCRIPT ARGUMENTS` would.

No student's code runs before the copy is made, so one fork server serves a whole class.
"""

import _imp
import _signal  # type: ignore[import-not-found]
import atexit
import gc
import os
import sys

ORDER = ".framegrade-arguments"
# This file's frame, and the call of `exec` where that counts.
DEPTH = 2 if sys.version_info < (3, 12) else 1

external = sys.modules["_frozen_importlib_external"]
# The first use of the compiler sets it up, which takes longer than most scripts do.
compile("", "", "exec")
# Collecting and freeing what the server has loaded would be most of the work of a copy.
# What a script makes is finalised as ever.
loaded = {name: module for name, module in sys.modules.items() if name not in ("sys", "builtins", "__main__")}
atexit.register(lambda: [sys.modules.pop(name, None) for name in loaded])
gc.freeze()

# A signal from one copy must not be waiting for the next.
unblocked = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
try:
    _imp.create_dynamic(sys.modules["_frozen_importlib"].ModuleSpec("fork_server", None, origin=sys.argv[1]))
except SystemError:
    # It is no module, and returns nothing but in a copy.
    _signal.pthread_sigmask(_signal.SIG_SETMASK, unblocked)

with open(ORDER, "rb", buffering=0) as order:
    sys.argv[:] = [os.fsdecode(word) for word in order.read().split(b"\0")]
os.unlink(ORDER)
script = os.path.join(os.getcwd(), sys.argv[0])
main = type(sys)("__main__")
vars(main).update({name: value for name, value in globals().items() if name.startswith("__")}, __doc__=None)
main.__file__, main.__loader__ = script, external.SourceFileLoader("__main__", script)
if not sys.flags.isolated:
    sys.path[0] = os.path.dirname(os.path.realpath(script))
sys.path_importer_cache.pop(os.getcwd(), None)
with open(script, "rb", buffering=0) as source:
    text = source.read()
ourselves, sys.modules["__main__"] = sys.modules["__main__"], main
sys.setrecursionlimit(sys.getrecursionlimit() + DEPTH)
try:
    exec(compile(text, script, "exec", dont_inherit=True), vars(main))  # noqa: S102
except BaseException:
    report = sys.excepthook
    sys.excepthook = lambda kind, error, trace: report(kind, error.with_traceback(own := trace and trace.tb_next), own)
    raise
finally:
    del main
