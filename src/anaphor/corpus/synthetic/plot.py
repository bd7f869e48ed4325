"""Decides what a document says, before any language has put it into words."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from anaphor.corpus.synthetic.language import load_language, read_data

MAX_DISTANCE = 3
_SENTENCES = range(6, 10)  # a document that would end on a cataphor gets one more
_CHANCE_OF_REPEATING = 0.4


@dataclass(frozen=True)
class Line:
    """A sentence pattern and the word in each of its slots."""

    pattern: str
    words: Mapping[str, str]
    distances: Mapping[str, int]  # for each recalled slot, sentences since its word was named

    def say(self, lang: str = "en", gender: str | None = None) -> str:
        """Put it into words, as `Language.say` does."""
        return load_language(lang).say(self.pattern, self.words, gender)


@dataclass(frozen=True)
class _Move:
    """An entry of plot.yaml, which explains the fields."""

    patterns: Sequence[str]
    weight: int = 1
    new: Sequence[str] = ()
    named: Sequence[str] = ()
    recalled: Sequence[str] = ()
    fixed: Mapping[str, str] = field(default_factory=dict)
    forgets: Sequence[str] = ()
    then: Mapping[str, Any] | None = None


def draw_stories(seed: str) -> Iterator[list[Line]]:
    """Yield documents without end."""
    plot = read_data("plot.yaml")
    moves = [_Move(**entry) for entry in plot["moves"]]
    urn = [move for move in moves for _ in range(move.weight)]
    vocabulary = {slot: list(words) for slot, words in load_language("en").words.items()}
    rng = random.Random(seed)
    while True:
        story = _Story(rng, vocabulary, plot["constant"])
        length = rng.choice(_SENTENCES)
        while len(story.lines) < length:
            story.attempt(rng.choice(urn))
        yield story.lines


class _Story:
    def __init__(
        self, rng: random.Random, vocabulary: Mapping[str, list[str]], constant: Sequence[str]
    ) -> None:
        self.lines: list[Line] = []
        self._rng, self._vocabulary, self._constant = rng, vocabulary, constant
        self._patterns: set[str] = set()
        self._used: dict[str, list[str]] = {slot: [] for slot in vocabulary}
        self._last_named: dict[str, tuple[str, int]] = {}

    def attempt(self, move: _Move) -> None:
        """Make the move if the story so far allows it."""
        sequel = _Move(**move.then) if move.then else None
        if self._allows(move) and (not sequel or self._allows(sequel)):
            announced = self._say(move, {})
            if sequel:
                self._say(sequel, {slot: announced[slot] for slot in move.new})

    def _allows(self, move: _Move) -> bool:
        return (
            all(map(self._can_recall, move.recalled))
            and not self._patterns.issuperset(move.patterns)
            and all(map(self._has_new_word, move.new))
            and not any(self._used[slot] for slot in move.fixed)
        )

    def _can_recall(self, slot: str) -> bool:
        last = self._last_named.get(slot)
        return last is not None and len(self.lines) - last[1] <= MAX_DISTANCE

    def _has_new_word(self, slot: str) -> bool:
        available = 1 if slot in self._constant else len(self._vocabulary[slot])
        return len(self._used[slot]) < available

    def _say(self, move: _Move, announced: Mapping[str, str]) -> dict[str, str]:
        position = len(self.lines)
        words = {**announced, **move.fixed}
        words.update((slot, self._new_word(slot)) for slot in move.new)
        words.update((slot, self._any_word(slot)) for slot in move.named)
        for slot, word in words.items():
            self._last_named[slot] = word, position
            if word not in self._used[slot]:
                self._used[slot].append(word)
        distances = {}
        for slot in move.recalled:
            words[slot], named_at = self._last_named[slot]
            distances[slot] = position - named_at
        for slot in move.forgets:
            self._last_named.pop(slot, None)
        pattern = self._rng.choice([name for name in move.patterns if name not in self._patterns])
        self._patterns.add(pattern)
        self.lines.append(Line(pattern, words, distances))
        return words

    def _new_word(self, slot: str) -> str:
        used = self._used[slot]
        return self._rng.choice([word for word in self._vocabulary[slot] if word not in used])

    def _any_word(self, slot: str) -> str:
        used = self._used[slot]
        if used and (self._rng.random() < _CHANCE_OF_REPEATING or not self._has_new_word(slot)):
            return self._rng.choice(used)
        return self._new_word(slot)
