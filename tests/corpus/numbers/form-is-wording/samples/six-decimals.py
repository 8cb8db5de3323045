print(f"Mean: {int(input()) / 4:.6f}")
