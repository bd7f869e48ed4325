"""The values that move through the pipeline. Every span is half-open: [start, end)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from anaphor.core.errors import AnaphorError

Span = tuple[int, int]
Clusters = list[list[Span]]

MAX_SENTENCE_CHARACTERS = 100_000
# One translation's mentions as JSON has them: cluster, source ids, target ids and their weights.
Wording = list[list[Any]]


@dataclass(frozen=True)
class Document:
    """Aligned raw sentences. `tgt` is empty for text that has no translation.

    The first `context` sentences and the last `lookahead` are there only to be read: they are
    never scored, and have no window of their own. Ready-made groups of sentences use this.
    `speakers` names who said each sentence, or is empty.
    """

    id: str
    src: Sequence[str]
    tgt: Sequence[str] = ()
    context: int = 0
    lookahead: int = 0
    speakers: Sequence[str] = ()

    @property
    def scored(self) -> range:
        """The numbers of the sentences that are not just there to be read."""
        return range(self.context, len(self.src) - self.lookahead)

    def with_translation(self, text: str) -> Document:
        """Return it with another translation of its first scored sentence."""
        return replace(self, tgt=[*self.tgt[: self.context], text, *self.tgt[self.context + 1 :]])


@dataclass(frozen=True)
class Sentence:
    """Raw text, and the characters that each of its tokens covers."""

    text: str
    offsets: Sequence[Span]

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets]


@dataclass(frozen=True)
class Passage:
    """What an annotator reads: the tokens of a document or of a window, sentence by sentence.

    Its clusters count tokens from the start of the passage, across sentences.
    """

    id: str
    sentences: Sequence[Sequence[str]]
    speakers: Sequence[str] = ()  # of each sentence, if they are known

    @property
    def tokens(self) -> list[str]:
        return [token for sentence in self.sentences for token in sentence]


@dataclass(frozen=True)
class ContrastiveExample:
    """Source sentences, and whole translations of them of which one is right."""

    id: str
    src: Sequence[str]
    candidates: Sequence[Sequence[str]]
    correct: int
    distance: int | None = None  # sentences between the pronoun and its antecedent
    lookahead: int = 0  # sentences after the one in which the candidates differ

    @property
    def generative(self) -> GenerativeExample:
        """The same example, for judging a system's own translation."""
        sentences = [each[-1 - self.lookahead] for each in self.candidates]
        reference = sentences.pop(self.correct)
        return GenerativeExample(self.id, self.src, reference, "", sentences, "", self.lookahead)

    @property
    def documents(self) -> list[Document]:
        """One for each candidate, scored on the sentence in which they differ."""
        context = len(self.src) - 1 - self.lookahead
        return [
            Document(f"{self.id}/{number}", self.src, candidate, context, self.lookahead)
            for number, candidate in enumerate(self.candidates)
        ]


@dataclass(frozen=True)
class GenerativeExample:
    """Source sentences, and what a translation of the last must hold: the `expected` form, or else
    the words by which the reference differs from the `wrong` translations."""

    id: str
    src: Sequence[str]
    reference: str
    expected: str = ""
    wrong: Sequence[str] = ()
    group: str = ""  # such as its rule
    lookahead: int = 0

    @property
    def document(self) -> Document:
        """Its source, with just the one sentence to translate as scored."""
        return Document(self.id, self.src, (), len(self.src) - 1 - self.lookahead, self.lookahead)


def check_sentences(
    sentences: Sequence[str],
    what: str,
    path: str,
    line: int | None = None,
    limit: int | None = MAX_SENTENCE_CHARACTERS,
) -> None:
    """Refuse text that is too long, or that JSON has spelt with half of a surrogate pair."""
    if limit and max(map(len, sentences), default=0) > limit:
        cause = f"a sentence of {what} is longer than the limit of {limit:,} characters"
        raise AnaphorError(cause, "Split it into sentences", path, line)
    try:
        "".join(sentences).encode()
    except UnicodeEncodeError as error:
        cause = f"{what} holds half of a character (a lone surrogate)"
        raise AnaphorError(cause, "Repair the \\u escape", path, line) from error


def tidy_clusters(clusters: Sequence[Sequence[Span]]) -> Clusters:
    """Order mentions and clusters by position, and drop clusters of one mention."""
    distinct = (sorted({(start, end) for start, end in cluster}) for cluster in clusters)
    return sorted(cluster for cluster in distinct if len(cluster) > 1)
