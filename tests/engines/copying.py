"""Engines for following a text through a file's format."""

from typing import ClassVar

from anaphor import Engine


class Copy(Engine):
    seen: ClassVar = []

    def translate(self, documents):
        for document in documents:
            self.seen.append([*document.src])
            yield from (self.change(document.src[number]) for number in document.scored)

    def change(self, sentence):
        return sentence


class Shout(Copy):
    def change(self, sentence):
        return sentence.upper()


class Terse(Copy):
    def change(self, sentence):
        return '="A,B"'


class Name(Engine):
    def translate(self, documents):
        return (f"[{each.speakers[number]}]" for each in documents for number in each.scored)


class Number(Copy):
    """It puts the number of its request after each word."""

    def translate(self, documents):
        sentences = (document.src[n] for document in documents for n in document.scored)
        for number, sentence in enumerate(sentences):
            self.seen.append(sentence)
            yield " ".join(f"{word}#{number}" for word in sentence.split())
