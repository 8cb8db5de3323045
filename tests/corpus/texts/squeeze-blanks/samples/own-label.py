print("Tidied:", *input().split())
