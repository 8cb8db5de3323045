import sys, time

# Some installations load `random` before any program, and some have `select` built in.
random_is_taken = "random" in sys.modules
import datetime, locale, random, select, signal, token, traceback

for _ in range(1100):
    time.sleep(0)
print([module.OWN for module in (datetime, locale, signal, token, traceback)])
print(hasattr(random, "OWN") != random_is_taken, hasattr(select, "OWN") != ("select" in sys.builtin_module_names))
print(sys.stdin.readline(), input())
