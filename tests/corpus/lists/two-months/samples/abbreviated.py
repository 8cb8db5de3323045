names = "Jan Feb Mar Apr May".split()
rain = [int(word) for word in input("Rain: ").split()]
print("Wettest month:", names[rain.index(max(rain))])
print("Driest month:", names[rain.index(min(rain))])
