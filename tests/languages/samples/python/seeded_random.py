import random
random.seed(7)
cards = list(range(9))
random.shuffle(cards)
print(random.randint(1, 99), random.random(), cards, random.Random(3).sample(cards, 3), random.gauss(0, 1))
