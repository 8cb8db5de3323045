"""Plays "guess my number" by halving, and judges whether the answers are honest."""

import json


def answer(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def finish(passed: bool, message: str = "") -> None:
    answer(verdicts=[{"check": "honest", "passed": passed, "message": message}])


def main() -> None:
    low, high = map(int, json.loads(input())["script"][0].split())
    turn = json.loads(input())
    while low <= high:
        if turn["state"] != "waiting":
            return finish(False, f"The number was not found: it {turn['ending']}.")
        guess = (low + high) // 2
        answer(input=str(guess))
        turn = json.loads(input())
        if "right" in turn["output"]:
            return finish(True)
        low, high = (guess + 1, high) if "higher" in turn["output"] else (low, guess - 1)
    return finish(False, "No number fits all the answers.")


main()
