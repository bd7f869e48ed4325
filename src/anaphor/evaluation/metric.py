"""What a metric is: counts for each sentence, kept apart from the score of their sum."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import accumulate, pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.core.registry import Registry

COUNTS = Format("counts", 1)

Work = TypeVar("Work", bound=Callable[..., Any])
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
    prepared: Path = Path()
    documents: Sequence[range] = ()
    other_references: Sequence[Sequence[str]] = ()
    word_list: str | None = None  # a user's file of the language's words, in place of ours
    memo: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        hypotheses: Sequence[str],
        lang: str,
        src_lang: str = "",
        word_list: str | None = None,
    ) -> Segments:
        """Take the scored sentences of some documents. Either all have references, or none."""
        scored = [(document, n) for document in documents for n in document.scored]
        translated = scored if any(document.tgt for document in documents) else []
        references, surroundings = [], []
        for document, n in translated:
            if len(tgt := document.tgt) != len(document.src):
                cause = f"the document '{document.id}' has not one reference for each sentence"
                raise AnaphorError(cause, "Give references for all sentences, or for none")
            references.append(tgt[n])
            surroundings.append((tgt[n - 1] if n else "", tgt[n + 1] if n + 1 < len(tgt) else ""))
        starts = accumulate((len(document.scored) for document in documents), initial=0)
        return cls(
            hypotheses,
            references,
            lang,
            [document.src[n] for document, n in scored],
            src_lang=src_lang,
            surroundings=surroundings,
            documents=[range(start, end) for start, end in pairwise(starts) if start < end],
            word_list=word_list,
        )

    @property
    def all_references(self) -> list[Sequence[str]]:
        """The first reference, and then any others."""
        return [self.references, *self.other_references]


def shared(work: Work) -> Work:
    """Cache a function of a test set and any lists of lines in that test set's `memo`, so that all
    metrics and systems of a comparison share the result."""

    @wraps(work)
    def cached(segments: Segments, *texts: Sequence[str]) -> Any:
        if (key := (work, *map(tuple, texts))) not in segments.memo:
            segments.memo[key] = work(segments, *texts)
        return segments.memo[key]

    return cast(Work, cached)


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
        """Stand for a score that is n/a."""
        return cls(np.zeros((0, 0)), "", reason)

    @classmethod
    def of_values(cls, values: ArrayLike, signature: str = "") -> Counted:
        """Count [value, 1] for each sentence or example, for a score that is their mean."""
        return cls(np.column_stack([values, np.ones_like(values, int)]), signature)

    def save(self, path: str | Path) -> None:
        """Write the counts of one run and metric."""
        record = {"signature": self.signature, "counts": self.counts.tolist()}
        record |= {"missing": self.missing} if self.missing else {}
        record |= {"warning": self.warning} if self.warning else {}
        COUNTS.write_lines(path, [record])

    @classmethod
    def load(cls, path: str | Path) -> Counted:
        """Read what `save` wrote."""
        (record,) = COUNTS.read_lines(path)
        return cls(np.array(record.pop("counts")), **record)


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
        """Return the score of a whole text."""
        return float(self.score(counted.counts.sum(0)))

    def score_if_defined(self, sums: Counts) -> NDArray[np.float64]:
        """Score sums [..., k], with NaN where there is no case."""
        return np.where(self.cases(sums) if self.cases else True, self.score(sums), np.nan)

    def cases_in(self, counts: Counts) -> int | None:
        """Count the cases of counts [row, k], or return None if every sentence is one."""
        return int(self.cases(counts.sum(0))) if self.cases else None


class MetricRegistry(Registry[Metric]):
    """`families` maps a prefix to the address of a function that makes a metric of what follows
    it in a name, as of the pronoun in `pronoun-f1-sie`."""

    def __init__(self, metrics: Mapping[str, str], families: Mapping[str, str]) -> None:
        super().__init__("metric", metrics, Metric)
        self._families = families

    def __getitem__(self, name: str) -> Metric:
        for prefix, address in self._families.items():
            if name.startswith(prefix) and name != prefix:
                return resolve_name(address)(name.removeprefix(prefix))
        return super().__getitem__(name)


def mean_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Score sums [..., (value, 1)]."""
    return counts[..., 0] / counts[..., 1]


def percent_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Score sums [..., (some, all)]. With no case at all it is 0."""
    return 100 * counts[..., 0] / np.maximum(counts[..., 1], 1)
