"""Noun phrases of the references, each with a pronoun that agrees with it and one that does not.

Linked pronouns are too few to teach the gender of nouns. Determiners show it in most sentences.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from anaphor.core.documents import Sentence, Span
from anaphor.core.symbols import PAD
from anaphor.data.arrays import write_arrays
from anaphor.model.alignment import WORDS
from anaphor.text.agreement import AgreementTable, read_table
from anaphor.text.pieces import Subwords
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import read_tokens

_MOST = 100_000  # more than a head's updates draw; the first ones are taken


def write_phrases(tokens: Sequence[str], subwords: str, table: str, output: str) -> None:
    """Write `phrases` [phrase, 3, WORDS], the subwords of the phrase and of the right and the wrong
    pronoun, and `forms` [phrase, 2], those pronouns' numbers."""
    sentences = (s for path in tokens for document in read_tokens(path) for s in document.sentences)
    found = list(
        islice(_phrases(sentences, read_table(table), Vocabulary.load(subwords).tgt), _MOST)
    )
    phrases = np.array([ids for ids, _ in found], int).reshape(-1, 3, WORDS)
    forms = np.array([numbers for _, numbers in found], int).reshape(-1, 2)
    write_arrays(output, [{"phrases": phrases, "forms": forms}])


def _phrases(
    sentences: Iterator[Sentence], table: AgreementTable, subwords: Subwords
) -> Iterator[tuple[list[list[int]], list[int]]]:
    draw = random.Random(0)

    @cache
    def pronoun(word: str, opens: bool) -> list[int]:
        text = word.capitalize() if opens else f"a {word}"
        span = len(text) - len(word), len(text)
        return _ids(subwords, Sentence(text, [span] if opens else [(0, 1), span]), span)

    for sentence in sentences if table.determiners else ():
        for start, noun_start, end, choices in table.phrases(sentence.text):
            # Half lose their determiner, so that the head must learn the noun.
            phrase = _ids(subwords, sentence, (draw.choice([start, noun_start]), end))
            pair, opens = draw.choice(choices), draw.random() < 0.5
            parts = [phrase, *(pronoun(part, opens) for part in pair)]
            padded = [(part[-WORDS:] + [PAD] * WORDS)[:WORDS] for part in parts]
            yield padded, [*map(table.pronouns.index, pair)]


def _ids(subwords: Subwords, sentence: Sentence, characters: Span) -> list[int]:
    pieces = subwords.pieces(sentence)
    return pieces.ids[slice(*pieces.covering(characters))]
