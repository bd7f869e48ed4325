"""Engines that fail as real models do. Their German is the source, with each word backwards."""

import re
from typing import ClassVar

from anaphor import Engine, Translation


def backwards(sentence):
    return re.sub(r"\b[^\W\d]+\b", lambda word: word[0][::-1], sentence)


class Backwards(Engine):
    """It also turns the words inside addresses, code and placeholders."""

    asked: ClassVar = []

    def translate(self, documents):
        for document in documents:
            for number in document.scored:
                self.asked.append(document.src[: number + 1])
                yield self.change(document.src[number], document.src[:number])

    def change(self, sentence, context):
        return backwards(sentence)


class DropsDigits(Backwards):
    def change(self, sentence, context):
        return re.sub(r"\b\d(?=[\d,.]\d)[,.]?", "", backwards(sentence))


class StopsEarly(Backwards):
    def change(self, sentence, context):
        return backwards(sentence)[:230]


class CopiesCapitals(Backwards):
    def change(self, sentence, context):
        return sentence if sentence.isupper() else backwards(sentence)


class RetellsContext(Backwards):
    def change(self, sentence, context):
        return backwards(" ".join([*context, sentence]))


class DriftsInContext(Backwards):
    def change(self, sentence, context):
        return "Nous avons mangé une soupe à la maison." if context else backwards(sentence)


class Refuses(Engine):
    def nbest(self, documents):
        sentences = (document.src[n] for document in documents for n in document.scored)
        return (
            [Translation("", fault="refused") if "bad" in text else Translation(backwards(text))]
            for text in sentences
        )
