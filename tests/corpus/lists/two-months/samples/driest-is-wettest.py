names = "January February March April May".split()
rain = [int(word) for word in input("Rain: ").split()]
print("Wettest month:", names[rain.index(max(rain))])
print("Driest month:", names[rain.index(max(rain))])
