"""Types the two numbers of the case, and checks the three results."""

import json


def main() -> None:
    a, b = map(int, json.loads(input())["script"])
    turn = json.loads(input())
    for number in (a, b):
        if turn["state"] == "waiting":
            print(json.dumps({"input": str(number)}), flush=True)
            turn = json.loads(input())
    wanted = ["Distance:", str(abs(a - b)), "Product:", str(a * b), "Odd" if a % 2 else "Even"]
    print(json.dumps({"verdicts": [{"check": "right", "passed": turn["output"].split() == wanted}]}), flush=True)


main()
