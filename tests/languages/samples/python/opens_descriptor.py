print(open(0).readline().split())
