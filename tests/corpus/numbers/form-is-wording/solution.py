print(f"Mean: {int(input()) / 4:.2f}")
