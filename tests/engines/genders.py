"""Toy engines for sentences such as "Lamp." and "It is 3.", whose pronoun has the noun's gender."""

from anaphor import Engine, Translation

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
    """It reads one text at a time, and notes those that it had to go on with."""

    def nbest(self, documents):
        return [[Translation(german(each.src[0], ""), 0.0)] for each in documents]

    def continuations(self, texts, starts):
        self.texts = texts
        rests = (german(text, text).removeprefix(a) for text, a in zip(texts, starts, strict=True))
        return [[Translation(rest.strip(), 0.0)] for rest in rests]
