"""A bank account with a menu. Quitting writes the statement."""

from pathlib import Path

balance = 0.0
statement: list[str] = []
print("1) deposit  2) withdraw  3) add interest  4) quit")
while (choice := input("Choice: ")) != "4":
    if choice == "1":
        change = float(input("Amount: "))
    elif choice == "2":
        change = -float(input("Amount: "))
    elif choice == "3":
        change = balance * 0.025
    else:
        print("No such choice.")
        continue
    if balance + change < 0:
        print("Insufficient funds.")
        continue
    balance += change
    statement.append(f"{change:+.2f}\n")
    print(f"Balance: {balance:.2f}")
Path("statement.txt").write_text("".join(statement))
print("Goodbye.")
