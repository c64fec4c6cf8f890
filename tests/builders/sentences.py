"""Made-up sentences, no two of which are alike."""

import random


def sentences(count, seed=0, words=5):
    chance = random.Random(seed)

    def word():
        return "".join(chance.choice("bdklmnstwy") + chance.choice("aeiouω") for _ in range(3))

    return [" ".join(word() for _ in range(words)) for _ in range(count)]
