"""Which word translates which, learnt from one source and its translation alone.

Content words are aligned by IBM Model 1 with a prior for the diagonal (Dyer et al. 2013), and both
directions are trained to agree (Liang et al. 2006). A test set is too short to show what its rare
words mean. So the model also goes by spelling, by the little word before each, and by where the
neighbours went. Unlike a sampler, it gives the same links each time.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from anaphor.evaluation.discourse.case import Place
from anaphor.evaluation.discourse.split_text import SplitText, source_text, target_text
from anaphor.evaluation.metric import Segments, shared

SIGNATURE = "aligner:ibm1-agreement"

_BLOCK = 100_000  # content words that are aligned together, which bounds the memory
_REACH = 5  # content words on either side of the diagonal
_FALL = 0.25  # of the prior's logarithm, with each word off the diagonal
_UNSEEN, _COGNATE = 0.01, 0.5  # the count of a pair that stands nowhere else
_OTHER_CLASS = 0.1  # its factor, if just one of the two is a noun
_NEIGHBOURS = np.array([1, 2, 3, 0, 3, 2, 1]) / 3
_ITERATIONS = 3
_FARTHEST_PRONOUN, _VAGUENESS = 11, 3  # words from where it is expected

Numbers = NDArray[np.integer[Any]]


class Alignment:
    """For each source word, `partner` has the number of its translation, or -1, and `confidence`
    the chance of that link. Only content words have one."""

    def __init__(self, source: SplitText, target: SplitText) -> None:
        self.source, self.target = source, target
        self.partner = np.full(len(source.line), -1, np.int32)
        self.confidence, self._drift = np.zeros((2, len(source.line)), np.float32)
        first_lines = source.line[source.is_content][::_BLOCK].tolist()
        for lines in pairwise(sorted({*first_lines, len(source.lines)})):
            words = [_content_words(text, *lines) for text in (source, target)]
            if all(map(len, words)):
                self._align(*words)

    def place(self, source: int, target: int) -> Place:
        """Return a source word with a target word, or with none if `target` is -1."""
        translation = self.target.word(target) if target >= 0 else None
        return Place(self.source.line.item(source), self.source.word(source), translation)

    def noun(self, head: int, least_confidence: float = 0.05) -> int:
        """Return the noun that translates the head of a phrase, or -1.

        The German "Ehrenkodex" may go to either word of "honour code", and the gender of
        "Desktop-Computer" is that of its last part.
        """
        target, parts = self.target, [head]
        if target.list.capitalised_nouns and self.source.before(head).isalpha():
            parts += [head - 1] * bool(self.source.may_be_noun[head - 1])
        for part in parts:
            noun = self.partner.item(part)
            if self.confidence[part] > least_confidence and target.may_be_noun[noun]:
                return target.compound(noun)[-1] if target.list.capitalised_nouns else noun
        return -1

    def pronouns(self, translations: Mapping[str, str]) -> dict[int, int]:
        """Pair source words with the translations that are listed for them, the nearest first.

        A word that is listed with a capital needs it. Inside a sentence, a capital rules out the
        same word in lower case: the polite "Sie" is no "sie".
        """
        source, target = self.source, self.target
        listed = {word: {*forms.split()} for word, forms in translations.items()}
        forms = {form.lower() for forms in listed.values() for form in forms}
        sources = source.by_line(source.where(listed.__contains__))
        pairs = []
        for line, numbers in target.by_line(target.where(forms.__contains__)).items():
            for j in numbers:
                spelt = {target[j], target[j] if target.is_inside(j) else target[j].lower()}
                pairs += [
                    (i, j) for i in sources.get(line, ()) if spelt & listed[source[i].lower()]
                ]
        rows, columns = np.array(pairs, int).reshape(-1, 2).T
        content = np.flatnonzero(source.is_content)
        drift = np.interp(rows, content, self._drift[content]) if len(content) else 0
        offsets = (_places(target, columns) - _places(source, rows)) * self._lengths(rows)
        distances = abs(offsets - drift)
        # "They did it" has one "sie", and it belongs to the word that has no other translation.
        distances += [_VAGUENESS * (len(listed[source[i].lower()]) > 1) for i, _ in pairs]
        groups: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
        free_sources, free_targets = {*rows.tolist()}, {*columns.tolist()}
        for distance, (i, j) in sorted(zip(distances.tolist(), pairs, strict=True)):
            if distance < _FARTHEST_PRONOUN and i in free_sources and j in free_targets:
                groups[source.line.item(i), source[i].lower()].append((i, j))
                free_sources.remove(i)
                free_targets.remove(j)
        # The translations of one word keep its order, as in "it takes it".
        ordered = (map(sorted, zip(*group, strict=True)) for group in groups.values())
        return dict(sorted(pair for sides in ordered for pair in zip(*sides, strict=True)))

    def _align(self, sources: Numbers, targets: Numbers) -> None:
        """A cell is a source word and a target word near the diagonal. Arrays are [cell], or
        [source word, 2 * _REACH + 1] where the best of a word's cells is sought."""
        source, target = self.source, self.target
        source_places, target_places = _places(source, sources), _places(target, targets)
        diagonal = target_places.searchsorted(source_places)
        near = diagonal[:, None] + np.arange(-_REACH, _REACH + 1)
        lines = np.pad(target.line[targets], _REACH + 1, constant_values=-1)
        is_cell = lines[near + _REACH + 1] == source.line[sources, None]
        row, column = is_cell.nonzero()[0], near[is_cell]
        offsets = (target_places[column] - source_places[row]) * self._lengths(sources)[row]

        ours, theirs = _traits(source, sources), _traits(target, targets)
        stems = ours[0][row], theirs[0][column]
        pair = _paired(*stems)
        frequency = np.sqrt(np.bincount(ours[0]) + 1)[stems[0]]
        frequency *= np.sqrt(np.bincount(theirs[0]) + 1)[stems[1]]
        unseen = np.where(ours[1][row] == theirs[1][column], _COGNATE, _UNSEEN)
        if source.shows_nouns and target.shows_nouns:
            is_alike = source.may_be_noun[sources][row] == target.may_be_noun[targets][column]
            unseen[~is_alike] *= _OTHER_CLASS
        traits = [_paired(a[row], b[column]) for a, b in zip(ours[2:], theirs[2:], strict=True)]

        prior = np.exp(-_FALL * abs(offsets))
        shares = _agreed(prior * unseen, row, column)
        by_chance = [np.bincount(trait, shares) / shares.sum() for trait in traits]
        for _ in range(_ITERATIONS):
            # A link does not vouch for itself, or any two rare words would stay together.
            scores = prior * (np.bincount(pair, shares)[pair] - shares + unseen) / frequency
            for trait, chance in zip(traits, by_chance, strict=True):
                scores *= ((np.bincount(trait, shares) + 2) / (chance * shares.sum() + 2))[trait]
            shares = _agreed(scores, row, column)
            moved, weight = (
                np.convolve(np.bincount(row, votes, len(sources)), _NEIGHBOURS)[3:-3]
                for votes in (shares * offsets, shares)
            )
            drift = moved / (weight + 1)
            prior = np.exp(-_FALL * abs(offsets - drift[row]))

        table = np.zeros(near.shape)
        table[is_cell] = shares
        best = near[np.arange(len(near)), table.argmax(1)].clip(0, len(targets) - 1)
        self.partner[sources] = np.where(is_cell.any(1), targets[best], -1)
        self.confidence[sources], self._drift[sources] = table.max(1), drift

    def _lengths(self, sources: Numbers) -> Numbers:
        """Return the length of each word's line, since offsets are measured in source words."""
        return np.diff(self.source.bounds)[self.source.line[sources]]


@shared
def align(segments: Segments, lines: Sequence[str]) -> Alignment:
    """Align a test set's source with a translation of it."""
    return Alignment(source_text(segments), target_text(segments, lines))


def _content_words(text: SplitText, first_line: int, end_line: int) -> Numbers:
    start, end = text.bounds[first_line], text.bounds[end_line]
    return start + np.flatnonzero(text.is_content[start:end])


def _places(text: SplitText, words: Numbers) -> NDArray[np.float64]:
    """Return each word's line, plus the share of the line that comes before it."""
    line = text.line[words]
    return line + text.start[words] / text.end[text.bounds[line + 1] - 1]


def _traits(text: SplitText, words: Numbers) -> list[Numbers]:
    """Number each word's stem, its first letters, the function word before it, and its class."""
    spellings, spelling = np.unique(text.spelling[words], return_inverse=True)
    stems = [text.stems[number] for number in spellings.tolist()]
    before = np.where(text.is_content[words - 1], -1, text.spelling[words - 1])
    return [
        np.unique(np.array(stems, object), return_inverse=True)[1][spelling],
        np.array([*map(_opening, stems)])[spelling],
        np.unique(before, return_inverse=True)[1],
        text.may_be_noun[words] + 2 * text.is_capitalised[words],
    ]


@lru_cache(maxsize=100_000)
def _opening(stem: str) -> int:
    """Return the first letters as a number, which is the same for a name in another script."""
    return int.from_bytes(anyascii(stem).lower().replace("c", "k")[:4].encode(), "big")


def _paired(first: Numbers, second: Numbers) -> Numbers:
    """Number the pairs, without gaps if there could be more of them than there are cells."""
    pairs = first * (second.max(initial=0) + 1) + second
    return np.unique(pairs, return_inverse=True)[1] if pairs.max(initial=0) > len(pairs) else pairs


def _agreed(scores: NDArray[np.float64], row: Numbers, column: Numbers) -> NDArray[np.float64]:
    """Return the chance that each cell's source word and its target word choose each other."""
    return scores**2 / (np.bincount(row, scores)[row] * np.bincount(column, scores)[column])
