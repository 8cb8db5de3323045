names = "January February March April May".split()
rain = [int(word) for word in input("Rain: ").split()]
print("Wettest month:", rain.index(max(rain)) + 1)
print("Driest month:", names[rain.index(min(rain))])
