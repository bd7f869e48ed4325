"""One side of a corpus as words, in arrays, since most words are never looked at one by one."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, count
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray

from anaphor.annotators.conll.sentences import infer_sentences
from anaphor.annotators.rules.tagging import NAME, NOUN, tag
from anaphor.core.languages import UNSPACED, base_language
from anaphor.evaluation.discourse.case import Word
from anaphor.evaluation.discourse.russian_nouns import russian_noun
from anaphor.evaluation.discourse.word_lists import WordList, target_list, word_list
from anaphor.evaluation.metric import Segments, shared
from anaphor.text.tokenizers.registry import load_tokenizer

_ANY_WORD = r"[\w\u0300-\u036f]+|\S"
_WORD_OR_MARK = re.compile(f"({_ANY_WORD})")
# The `rules` annotator reads "do n't" and "it 's".
_ENGLISH_WORD = re.compile(
    rf"(?i)(\w+(?=n['’]t\b)|(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b|{_ANY_WORD})"
)


class SplitText:
    """A word is known by its number in the whole text. Marks count as words.

    `spellings` has each distinct word once. `spelling`, `line`, `start` and `end` are arrays with
    a number for each word.
    """

    def __init__(self, lines: Sequence[str], lang: str, words: WordList) -> None:
        self.lines, self.lang, self.list = lines, base_language(lang), words
        self.shows_nouns = (
            self.lang in ("en", "ru") or words.capitalised_nouns or words.before_nouns
        )
        numbers: dict[str, int] = defaultdict(count().__next__)
        spelling, offsets, lengths = array("i"), array("i"), []
        for tokens, edges in _split(lines, lang):
            spelling.extend(map(numbers.__getitem__, tokens))
            offsets.extend(edges)
            lengths.append(len(tokens))
        self.spellings = [unicodedata.normalize("NFC", word) for word in numbers]
        self._lower = [*map(str.lower, self.spellings)]
        self.spelling = np.array(spelling)
        self.start, self.end = np.array(offsets).reshape(-1, 2).T
        self.line = np.arange(len(lines), dtype=np.int32).repeat(lengths)
        self.bounds = np.cumsum([0, *lengths])

    def __getitem__(self, number: int | np.intp) -> str:
        return self.spellings[self.spelling.item(number)]

    def word(self, number: int) -> Word:
        """Return a word with its characters in its line."""
        return Word(self[number], self.start.item(number), self.end.item(number))

    def words(self, numbers: NDArray[np.integer[Any]]) -> list[Word]:
        """Do `word` for many at once."""
        spellings = map(self.spellings.__getitem__, self.spelling[numbers].tolist())
        return [*map(Word, spellings, self.start[numbers].tolist(), self.end[numbers].tolist())]

    def numbers(self, line: int) -> range:
        """Return the numbers of a line's words."""
        return range(self.bounds[line], self.bounds[line + 1])

    def tokens(self, line: int) -> list[str]:
        """Return a line's words as they are spelt."""
        spellings = self.spelling[self.bounds[line] : self.bounds[line + 1]]
        return [self.spellings[number] for number in spellings.tolist()]

    def before(self, number: int) -> str:
        """Return the word before it in its line, or ""."""
        return self[number - 1] if number > self.bounds[self.line[number]] else ""

    def is_inside(self, number: int) -> bool:
        """Tell whether a word stands inside a sentence, where a capital has a meaning."""
        return self.before(number).isalnum() or self.before(number) in (",", ";")

    def compound(self, number: int) -> range:
        """Return the words that hyphens join it to, and the hyphens."""
        first, last, line = number, number, self.numbers(self.line[number])
        while first - 2 in line and self._joins(first - 1):
            first -= 2
        while last + 2 in line and self._joins(last + 1):
            last += 2
        return range(first, last + 1)

    def stem(self, number: int) -> str:
        """Return a word's stem, in lower case."""
        return self.stems[self.spelling.item(number)]

    def occurrences(self, spelling: str) -> NDArray[np.intp]:
        """Return the numbers of all words that are spelt so."""
        numbers, ordered, starts = self._index
        number = numbers.get(spelling)
        return ordered[:0] if number is None else ordered[starts[number] : starts[number + 1]]

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Return which words pass a test, in lower case."""
        return np.fromiter(map(test, self._lower), bool)[self.spelling]

    def by_line(self, chosen: NDArray[np.bool_]) -> dict[int, list[int]]:
        """Return the numbers of some words, for each line that has any."""
        found = defaultdict(list)
        numbers = np.flatnonzero(chosen)
        for number, line in zip(numbers.tolist(), self.line[numbers].tolist(), strict=True):
            found[line].append(number)
        return dict(found)

    @cached_property
    def stems(self) -> list[str]:
        """The stem of each spelling, in lower case."""
        algorithm = self.list.stemmer
        return Stemmer.Stemmer(algorithm, 0).stemWords(self._lower) if algorithm else self._lower

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        """Which words are no marks, numbers or function words."""
        closed = {*self.list.function_words.split()}
        return self.where(lambda w: w.isalpha() and len(w.encode()) > 2 and w not in closed)

    @cached_property
    def may_be_noun(self) -> NDArray[np.bool_]:
        """Which words may be nouns. Unless the language `shows_nouns`, any content word may."""
        if self.lang == "ru":
            return self.is_content & self.where(lambda word: russian_noun(word) is not None)
        if self.lang == "en":
            lines = map(self.tokens, range(len(self.lines)))
            sentences = (sentence for line in lines for sentence in infer_sentences(line))
            tags = (found for words in sentences for found in tag(words)[1][: len(words)])
            return self.is_content & np.fromiter((found in (NOUN, NAME) for found in tags), bool)
        if self.list.capitalised_nouns:
            # Any word has a capital at the start of a sentence.
            is_inside = np.roll(self.where(str.isalnum), 1) & (self.line == np.roll(self.line, 1))
            is_also_lower = self.where({*self.spellings}.__contains__)
            return self.is_content & self.is_capitalised & (is_inside | ~is_also_lower)
        if self.list.before_nouns:
            singular = (gender.determiners for gender in self.list.genders.values())
            openers = " ".join([*singular, self.list.plural_determiners, self.list.before_nouns])
            is_opened = np.roll(self.where({*openers.split()}.__contains__), 1)
            is_attested = np.isin(self.spelling, self.spelling[is_opened])
            is_attested &= is_opened | ~np.roll(self.is_content, 1)
            return self.is_content & (self.is_capitalised | is_attested)
        return self.is_content

    @cached_property
    def is_capitalised(self) -> NDArray[np.bool_]:
        """Which words start with a capital."""
        return np.array([word[0].isupper() for word in self.spellings], bool)[self.spelling]

    def _joins(self, number: int) -> bool:
        return self[number] == "-" and self.start[number + 1] - self.end[number - 1] == 1

    @cached_property
    def _index(self) -> tuple[dict[str, int], NDArray[np.intp], NDArray[np.intp]]:
        """The number of each spelling, the words in the order of those, and where each starts."""
        starts = np.cumsum([0, *np.bincount(self.spelling).tolist()])
        return dict(zip(self.spellings, count())), self.spelling.argsort(kind="stable"), starts


@shared
def source_text(segments: Segments) -> SplitText:
    """Split a test set's source into words."""
    return SplitText(segments.sources, segments.src_lang, word_list(segments.src_lang))


@shared
def target_text(segments: Segments, lines: Sequence[str]) -> SplitText:
    """Split a translation of it into words."""
    return SplitText(lines, segments.lang, target_list(segments))


def _split(lines: Sequence[str], lang: str) -> Iterator[tuple[list[str], Iterable[int]]]:
    """Yield each line's words, and the start and the end of each in turn."""
    if base_language(lang) in UNSPACED:
        for sentence in load_tokenizer(lang).tokenize(lines):
            yield sentence.tokens, chain(*sentence.offsets)
    else:
        pattern = _ENGLISH_WORD if base_language(lang) == "en" else _WORD_OR_MARK
        for parts in map(pattern.split, lines):
            yield parts[1::2], accumulate(map(len, parts[:-1]))
