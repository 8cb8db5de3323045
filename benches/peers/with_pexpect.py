"""Plays the cases in a folder on a program, with pexpect's delays off, and prints how many passed."""

import json
import sys
from pathlib import Path
from typing import Any

import pexpect  # type: ignore


def passes(program: str, case: dict[str, Any]) -> bool:
    child = pexpect.spawn(program, cwd=case["files"], encoding="utf-8", echo=False, timeout=3, maxread=65536)
    child.delaybeforesend = child.delayafterread = None
    child.ptyproc.delayafterclose = child.ptyproc.delayafterterminate = 0
    try:
        for typed, printed in case["turns"]:
            if typed is not None:
                child.sendline(typed)
            child.expect_exact(printed.replace("\n", "\r\n"))
        if case["exits"]:
            child.expect(pexpect.EOF)
    except (pexpect.EOF, pexpect.TIMEOUT):
        return False
    finally:
        child.kill(9)
        child.wait()
        child.close()
    return True


cases = json.loads(Path(sys.argv[1], "cases.json").read_text())
print(sum(passes(sys.argv[2], case) for case in cases))
