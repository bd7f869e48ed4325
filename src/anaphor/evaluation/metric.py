"""What a metric is: counts for each sentence, kept apart from the score of their sum."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format

COUNTS = Format("counts", 1)

Found = TypeVar("Found")
Text = TypeVar("Text", bound=Hashable)
Counts = NDArray[Any]
Scorer = Callable[[Counts], NDArray[np.float64]]


class NotApplicableError(AnaphorError):
    """A metric says nothing about this language or text. Its cell is n/a, with the cause."""


@dataclass(frozen=True)
class Segments:
    """Detokenised sentences, aligned. `references` or `sources` is empty where it is not known.

    `documents` has the numbers of each document's sentences, and `other_references` any further
    sets of references. `surroundings` has the reference's sentence before and after each, or "" at
    a document's edge. `prepared` is the folder that the metric's `prepare` filled.
    """

    hypotheses: Sequence[str]
    references: Sequence[str]
    lang: str
    sources: Sequence[str] = ()
    lowercase: bool = False
    src_lang: str = ""
    surroundings: Sequence[tuple[str, str]] = ()
    model: str | None = None
    device: str = "cpu"
    prepared: Path | None = None
    documents: Sequence[range] = ()
    other_references: Sequence[Sequence[str]] = ()
    word_list: str | None = None  # a user's file of the language's words, in place of ours
    memo: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, documents: Sequence[Document], hypotheses: Sequence[str], lang: str) -> Segments:
        scored = [(each, number) for each in documents for number in each.scored]
        translated = scored if any(each.tgt for each in documents) else []
        for name in (each.id for each, _ in translated if len(each.tgt) != len(each.src)):
            cause = f"the document '{name}' has not one reference for each sentence"
            raise AnaphorError(cause, "Give references for all sentences, or for none")
        starts = accumulate((len(each.scored) for each in documents), initial=0)
        return cls(
            hypotheses,
            [each.tgt[n] for each, n in translated],
            lang,
            [each.src[n] for each, n in scored],
            surroundings=[
                (each.tgt[n - 1] if n else "", each.tgt[n + 1] if n + 1 < len(each.tgt) else "")
                for each, n in translated
            ],
            documents=[range(*ends) for ends in pairwise(starts) if ends[0] < ends[1]],
        )

    def once(
        self, work: Callable[[Segments, Sequence[Text]], Found], lines: Sequence[Text]
    ) -> Found:
        """Return `work` on some lines. All metrics and systems of a comparison share it."""
        if (key := (work, tuple(lines))) not in self.memo:
            self.memo[key] = work(self, lines)
        return self.memo[key]

    @property
    def all_references(self) -> list[Sequence[str]]:
        return [self.references, *self.other_references]


@dataclass(frozen=True)
class Preparation:
    """What a metric may use before it has seen a translation. `documents` are for training."""

    src_lang: str
    lang: str
    documents: Callable[[], Iterable[Document]]
    model: str | None = None
    device: str = "cpu"
    seed: int = 1
    lowercase: bool = False


@dataclass(frozen=True)
class Counted:
    """Sufficient statistics [sentence, k], and the settings that they were counted with."""

    counts: Counts
    signature: str
    missing: str | None = None  # why there are no counts
    warning: str = ""  # what a reader of the score must know

    @classmethod
    def absent(cls, reason: str) -> Counted:
        return cls(np.zeros((0, 0)), "", reason)

    def save(self, path: str | Path) -> None:
        record = {"signature": self.signature, "counts": self.counts.tolist()}
        record |= {"missing": self.missing} if self.missing else {}
        record |= {"warning": self.warning} if self.warning else {}
        COUNTS.write_lines(path, [record])

    @classmethod
    def load(cls, path: str | Path) -> Counted:
        (record,) = COUNTS.read_lines(path)
        remarks = record.get("missing"), record.get("warning", "")
        return cls(np.array(record["counts"]), record["signature"], *remarks)


@dataclass(frozen=True)
class Metric:
    """`count` gives numbers [sentence, k], and `score` maps their sums [..., k] to scores [...].

    A metric with a `suite` has no `count`: it is a model's accuracy on that contrastive suite.
    `prepare` fills a folder once for each corpus, before any training: it fetches or learns what
    counting needs. `why_not` gives the reason why a source and target language have no score.
    """

    label: str
    score: Scorer
    count: Callable[[Segments], Counted | ArrayLike] | None
    prepare: Callable[[Preparation, Path], None] | None = None
    why_not: Callable[[str, str], str | None] | None = None
    model: str | None = None  # the pretrained model that it uses unless another is named
    fetch: Callable[[str, str], object] | None = None  # caches a model, given it and the language
    higher_is_better: bool = True
    decimals: int = 2
    reads_sources: bool = False
    reads_all_references: bool = False  # or else only the first
    suite: str | None = None
    environment: str = "core"  # a name in envs/, or the path of a conda file
    # Counts several systems' translations faster than one after the other.
    count_all: Callable[[Segments, Sequence[Sequence[str]]], list[Counted]] | None = None
    # Maps sums [..., k] to how many cases [...] they rest on, if not on every sentence.
    cases: Callable[[Counts], Counts] | None = None
    of_documents: bool = False  # a document's counts stand in the row of its first sentence
    about: str = ""  # what it measures, for a table's notes

    def value(self, counted: Counted) -> float:
        return float(self.score(counted.counts.sum(0)))

    def score_if_defined(self, sums: Counts) -> NDArray[np.float64]:
        """NaN where there is no case."""
        return np.where(self.cases(sums) if self.cases else True, self.score(sums), np.nan)

    def cases_in(self, counts: Counts) -> int | None:
        return int(self.cases(counts.sum(0))) if self.cases else None
