"""From a probe's counts to its verdict, for the command and for `table-context-use` alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from anaphor.analysis.probe_conditions import NONE, REPEAT, SWAPPED, TRUE
from anaphor.analysis.prose import listed
from anaphor.analysis.verdict import (
    BY_DOCUMENT,
    FEWEST_DOCUMENTS,
    LEVEL,
    Judge,
    Verdict,
    document_of_each,
)
from anaphor.core.formats import Format
from anaphor.evaluation import CXMI, METRICS
from anaphor.evaluation.metric import Counted, Metric, percent_from_counts

PROBE = Format("probe", 1)
CHANGED, CHRF, CASES = "changed", "chrf", "cases"
# CASES sums these. All pronouns count, so that a system cannot gain by breaking the common ones.
CASE_METRICS = ("pronoun-choice", "formality")
_TOLERATED_FAILURES = 0.1  # of the sentences with context

MEASURES = {
    CHANGED: Metric(
        "Changed, %",
        percent_from_counts,
        None,
        cases=lambda sums: sums[..., 1],
        decimals=1,
    ),
    CHRF: METRICS[CHRF],
    CASES: replace(METRICS[CASE_METRICS[0]], label="Cases"),
    CXMI: METRICS[CXMI],
}
# What each condition is tested against.
BASELINES = {
    CHANGED: {NONE: REPEAT, SWAPPED: REPEAT},
    CHRF: {NONE: TRUE, SWAPPED: TRUE},
    CASES: {NONE: TRUE, SWAPPED: TRUE},
    CXMI: {TRUE: NONE, SWAPPED: NONE},
}
_WHERE = {CHRF: "in chrF", CASES: "on the cases"}

Scores = Mapping[str, Mapping[str, Verdict]]  # by measure and condition


@dataclass(frozen=True)
class Evidence:
    """What one probe counted, by measure and condition. `sizes` counts each document's sentences.
    `spoiled` has the reason for each condition whose scores are meaningless, and `failed` counts
    the sentences with context for which some request failed."""

    sizes: Sequence[int]
    reads_context: bool
    counted: Mapping[str, Mapping[str, Counted]]
    spoiled: Mapping[str, str]
    failed: int

    def save(self, path: str | Path) -> None:
        """Write it, for `table-context-use` to judge."""
        counted = {
            measure: {
                name: vars(found) | {"counts": found.counts.tolist()}
                for name, found in by_name.items()
            }
            for measure, by_name in self.counted.items()
        }
        PROBE.write_lines(path, [vars(self) | {"counted": counted}])

    @classmethod
    def load(cls, path: str | Path) -> Evidence:
        """Read what `save` wrote."""
        (record,) = PROBE.read_lines(path)
        for by_name in record["counted"].values():
            for name, fields in by_name.items():
                by_name[name] = Counted(**fields | {"counts": np.array(fields["counts"])})
        return cls(**record)


@dataclass(frozen=True)
class ProbeVerdict:
    """`uses_context` says that the translations depend on what the context says, and `helps` that
    the true context beats both none and another's. Each is None where the text cannot tell."""

    uses_context: bool | None
    helps: bool | None
    text: str

    def __str__(self) -> str:
        return self.text


class Findings:
    """The tests of one system's probes, of which it has one for each seed.

    Among a dozen metrics some would win by chance, so only chrF and the cases decide whether the
    context helps, and they share one test's level. Where an output has too few cases, chrF
    has all of it.
    """

    def __init__(self, seeds: Sequence[Evidence]) -> None:
        self._seeds = seeds
        self._spoiled = {name: why for seed in seeds for name, why in seed.spoiled.items()}
        self._documents = document_of_each(seeds[0].sizes)
        fewest = min(
            len({*self._documents[counted.counts[:, 1] > 0]})
            for seed in seeds
            for counted in seed.counted[CASES].values()
        )
        self._deciding = [CHRF, CASES] if fewest >= FEWEST_DOCUMENTS else [CHRF]

    def judge(self, measure: str) -> Judge:
        """Return the judge of one measure, at its share of the level."""
        level = LEVEL / len(self._deciding) if measure in self._deciding else LEVEL
        return Judge(MEASURES[measure], self._documents, replace(BY_DOCUMENT, level=level))

    def verdicts(self, measure: str) -> dict[str, Verdict]:
        """Return how each condition fares, against its baseline if it has one."""
        counts = {
            name: [seed.counted[measure][name].counts for seed in self._seeds]
            for name in self._seeds[0].counted[measure]
            if not any(seed.counted[measure][name].missing for seed in self._seeds)
        }
        unranked = self._spoiled if measure in (CHRF, CASES) else ()
        return self.judge(measure).verdicts(counts, BASELINES[measure], unranked, rivals=())

    def verdict(self) -> ProbeVerdict:
        """Say whether the system uses its context, and whether that helps.

        The changes can show use, and so can the deciding measures. Each test is two-sided and
        counts in one direction only, so together they err at most as often as one test's level.
        """
        if not self._seeds[0].reads_context:
            return ProbeVerdict(False, False, "The system reads no context.")
        given, changes = self._totals()
        counted = self._counts_in_words(given, changes)
        if not given or SWAPPED not in changes:
            return ProbeVerdict(None, None, f"{counted} So this text cannot tell.")
        changed = self.verdicts(CHANGED)
        scores = {measure: self.verdicts(measure) for measure in self._deciding}
        if changed[SWAPPED].change == "better" or _showing(scores, SWAPPED, "worse"):
            helps, effect = self._effect(scores)
            return ProbeVerdict(True, helps, f"{counted} {effect}")
        failed = sum(seed.failed for seed in self._seeds)
        if doubt := _why_unsure(given, failed, changes, changed[SWAPPED]):
            return ProbeVerdict(None, None, f"{counted} {doubt}")
        if changed[NONE].change == "better":
            ending = (
                f"With no context, {changes[NONE]:,} were. So the system reacts to having a "
                "context, but nothing shows that it reads what that says."
            )
        elif changes[SWAPPED]:
            ending = "It may vary that much by itself, so nothing shows that it reads its context."
        else:
            ending = "So the system does not use its context."
        return ProbeVerdict(False, False, f"{counted} {ending}")

    def _totals(self) -> tuple[int, dict[str, int]]:
        """Count the sentences that were given context, and those that each condition changed."""
        sums = {
            name: np.vstack([seed.counted[CHANGED][name].counts for seed in self._seeds]).sum(0)
            for name in self._seeds[0].counted[CHANGED]
        }
        return int(sums[TRUE][1]), {name: int(changed) for name, (changed, _) in sums.items()}

    def _counts_in_words(self, given: int, changes: Mapping[str, int]) -> str:
        total, seeds = sum(sum(seed.sizes) for seed in self._seeds), len(self._seeds)
        opening = f"Over {seeds} seeds, " * (seeds > 1)
        opening += f"{given:,} of the {total:,} sentences {_were(given)} given context."
        if not given:
            return opening
        if SWAPPED not in changes:
            return f"{opening} There is no other document to take a context from."
        swapped, repeat = changes[SWAPPED], changes[REPEAT]
        return (
            f"{opening} With context from another document, {swapped:,} of them {_were(swapped)} "
            f"translated differently. With the true context again, {repeat:,} {_were(repeat)}."
        )

    def _effect(self, scores: Scores) -> tuple[bool | None, str]:
        """Say whether a context that matters to a system does so for the better."""
        changes = "So its text changes with the context"
        unproven = f"{changes}, but nothing shows that to be for the better"
        for name in (TRUE, NONE, SWAPPED):
            if reason := self._spoiled.get(name):
                return None, f"{unproven}. The output '{name}' cannot be judged: {reason}."
        beats_none, beats_other = (_showing(scores, name, "worse") for name in (NONE, SWAPPED))
        gains = [measure for measure in beats_none if measure in beats_other]
        losses, helps = _showing(scores, NONE, "better"), None

        def where(measures: Sequence[str]) -> str:
            return f" {listed([_WHERE[measure] for measure in measures])}" * (len(scores) > 1)

        if losses and beats_none:
            effect = f"{changes}. It gains{where(beats_none)}, but loses{where(losses)}"
        elif losses:
            helps, effect = False, f"{changes}, and that harms it{where(losses)}"
        elif gains:
            helps, effect = True, f"The system uses its context, and that helps{where(gains)}"
        elif beats_none:
            effect = (
                f"{changes}. The true context does better than none{where(beats_none)}, but not "
                "surely better than another"
            )
        elif beats_other:
            effect = (
                f"{changes}. The true context does better than another{where(beats_other)}, but "
                "not surely better than none"
            )
        else:
            effect = unproven
        return helps, f"{effect}. {_scores_in_words(scores)}"


def _showing(scores: Scores, condition: str, change: str) -> list[str]:
    """Return the measures by which a condition is better or worse than the true context."""
    return [measure for measure, verdicts in scores.items() if verdicts[condition].change == change]


def _scores_in_words(scores: Scores) -> str:
    true, none, swapped = (scores[CHRF][name].value for name in (TRUE, NONE, SWAPPED))
    chrf = (
        f"Its chrF is {true:.2f} with the true context, {none:.2f} with none, and "
        f"{swapped:.2f} with another document's."
    )
    if CASES not in scores:
        return chrf
    true, none, swapped = (scores[CASES][name].value for name in (TRUE, NONE, SWAPPED))
    return (
        f"{chrf} Of the cases, which are about {scores[CASES][TRUE].cases:,} pronouns and forms of "
        f"address, it gets {true:.1f}%, {none:.1f}% and {swapped:.1f}% right. As two measures "
        f"decide, each is tested at p < {LEVEL / len(scores)}."
    )


def _why_unsure(
    given: int, failed: int, changes: Mapping[str, int], swapped: Verdict
) -> str | None:
    """Say why a test that found no use of context could hardly have found any."""
    if failed > _TOLERATED_FAILURES * given:
        return f"For {failed:,} of them a request failed, which is too many to tell."
    if swapped.too_few and (changes[SWAPPED] or given < FEWEST_DOCUMENTS):
        return (
            f"Under {FEWEST_DOCUMENTS} documents have such a sentence, which is too few to tell "
            "whether the system reads its context."
        )
    if changes[SWAPPED] and not changes[REPEAT]:
        return "That is too little to tell whether the system reads its context."
    if 2 * changes[REPEAT] > given:
        return "The system varies too much by itself to tell whether it reads its context."
    return None


def _were(count: int) -> str:
    return "was" if count == 1 else "were"
