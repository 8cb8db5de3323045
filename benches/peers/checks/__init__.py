"""A check for each Vexed case. It waits for the very text of each turn, and so never for check50's prompt timer."""

import json
import shutil
from pathlib import Path
from typing import Any

import check50  # type: ignore


def add_check(case: dict[str, Any]) -> None:
    def play() -> None:
        shutil.copytree(case["files"], ".", dirs_exist_ok=True)
        program = check50.run("./program")
        for typed, printed in case["turns"]:
            if typed is not None:
                program.stdin(typed, prompt=False)
            program.stdout(printed, regex=False)
        if case["exits"]:
            program.exit(0)
        else:
            program.kill()

    play.__name__ = play.__doc__ = case["name"].replace("-", "_")
    globals()[play.__name__] = check50.check()(play)


for one in json.loads(Path(__file__).with_name("cases.json").read_text()):
    add_check(one)
