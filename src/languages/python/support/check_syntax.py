"""Compiles the named files without running them, and reports as a C compiler would."""

import sys
import warnings


def check(name: str) -> bool:
    """Prints the file's warnings and its first error, and says whether it compiles."""
    with open(name, encoding="utf-8") as file:
        source = file.read()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            compile(source, name, "exec", dont_inherit=True)
        except SyntaxError as error:
            print(f"{name}:{error.lineno or 1}: error: {type(error).__name__}: {error.msg}")
            if error.text:
                print("    " + error.text.rstrip())
                print("    " + " " * ((error.offset or 1) - 1) + "^")
            return False
        except (ValueError, RecursionError, MemoryError) as error:
            print(f"{name}:1: error: {type(error).__name__}: {error}")
            return False
    for warning in caught:
        print(f"{name}:{warning.lineno}: warning: {warning.message}")
    return True


sys.exit(sum(not check(name) for name in sys.argv[1:]) > 0)
