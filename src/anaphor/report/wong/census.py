"""The resolved pronouns of a corpus, which Table 2 and the window plots of Wong et al. count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from anaphor.evaluation.pronouns.resolution import Pronoun, read_pronouns
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.provenance import origin

LEGEND = (
    "English pronouns of the validation and test sets whose cluster has a mention that is no "
    "pronoun. The nearest such mention resolves each; of two equally near, the earlier."
)


@dataclass(frozen=True)
class Census:
    """`windows` counts the pronouns of each kind and distance. `missing` says why it is empty."""

    corpus: str
    windows: Counter[tuple[str, int]]
    missing: str | None

    @classmethod
    def take(cls, plan: Plan, corpus: str, only: Callable[[Pronoun], bool] | None = None) -> Census:
        """Count all pronouns, or `only` some."""
        windows = Counter(
            (pronoun.kind, abs(pronoun.distance))
            for path in pronoun_files(plan, [corpus])
            for pronoun in filter(only, read_pronouns(path))
        )
        missing = _why_no_census(plan, corpus) or "the annotator resolves no such pronoun"
        return cls(corpus, windows, None if windows else missing)

    def count(self, kind: str) -> int:
        return sum(count for (own, _), count in self.windows.items() if own == kind)

    def record(
        self, plan: Plan, metric: str, value: float | None, count: int, window: int | str = ""
    ) -> dict[str, object]:
        return {
            "corpus": self.corpus,
            "metric": metric,
            "setting": window,
            "value": NOT_AVAILABLE if value is None else value,
            "count": "" if value is None else count,
            "note": self.missing or "",
            **origin(plan, self.corpus),
        }


def pronoun_files(plan: Plan, corpora: Iterable[str]) -> list[str]:
    return [
        plan.paths.pronouns(corpus, split)
        for corpus in corpora
        if not _why_no_census(plan, corpus)
        for split in _splits(plan, corpus)
    ]


def reasons(censuses: Iterable[Census]) -> list[str]:
    return [
        f"{NOT_AVAILABLE} ({each.corpus}): {each.missing}." for each in censuses if each.missing
    ]


def _why_no_census(plan: Plan, corpus: str) -> str | None:
    return why_no_pronouns(plan, corpus) or plan.why_no.future(corpus, "test")


def _splits(plan: Plan, corpus: str) -> list[str]:
    """A source that serves as both splits is counted once."""
    valid = plan.source(corpus, "valid")
    return ["test"] if valid and valid == plan.source(corpus, "test") else ["valid", "test"]
