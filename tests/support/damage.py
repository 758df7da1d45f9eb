"""Seeded damage to a text, for fuzzing."""


def damaged(text, pieces, chance):
    """With up to four places cut, repeated or overwritten by one of the pieces."""
    for _ in range(chance.randint(1, 4)):
        cut = chance.randrange(len(text) + 1)
        piece = chance.choice(["", *pieces]) * chance.choice([1, 1, 1, 2, 300])
        text = text[:cut] + piece + text[max(0, cut + chance.choice([0, 0, 1, 5, 200, -30])) :]
    return text
