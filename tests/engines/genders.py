"""Toy engines for sentences such as "Lamp." and "It is 3.", whose pronoun has the noun's gender."""

from anaphor import Engine

NOUNS = {"Lamp": ("Lampe", "Sie"), "Dog": ("Hund", "Er"), "House": ("Haus", "Es")}


def german(sentence, before):
    pronoun = next((own for noun, (_, own) in NOUNS.items() if noun in before), "Es")
    for noun, (translation, _) in NOUNS.items():
        sentence = sentence.replace(noun, translation)
    return sentence.replace("It is", f"{pronoun} ist")


class Blind(Engine):
    def translate(self, documents):
        return (german(each.src[n], "") for each in documents for n in each.scored)


class Reads(Engine):
    def translate(self, documents):
        return (german(e.src[n], " ".join(e.src[:n])) for e in documents for n in e.scored)

    def score(self, documents):
        given = (each.tgt[n] for each in documents for n in each.scored)
        return [-3.0 * (a != b) for a, b in zip(self.translate(documents), given, strict=True)]


class Joins(Engine):
    """It reads one text at a time, and notes them."""

    def translate(self, documents):
        self.texts = [each.src[0] for each in documents]
        return [german(text, text) for text in self.texts]
