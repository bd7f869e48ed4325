"""The checks that a claim can make on what one target measured on one corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from anaphor.analysis.prose import TOO_FEW
from anaphor.analysis.verdict import BOOTSTRAP, LEVEL, Judge, Seeds, Significance
from anaphor.core.formats import Record
from anaphor.evaluation import METRICS
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.claims.rules import POSITIVE, Estimate, Rule, Verdict
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.published.papers import PublishedTable
from anaphor.report.results import Score
from anaphor.report.scores import judge_of
from anaphor.report.vu.figure5 import ORACLE_BLEU
from anaphor.report.vu.table7 import MUC_F1
from anaphor.report.vu.table8 import SUITE_ACCURACY
from anaphor.report.vu.table10 import WE_ACCURACY
from anaphor.systems.registry import SYSTEMS

# What targets measure beside the registered metrics.
_LABELS = {
    "accuracy": "Accuracy",
    "we-accuracy": "Accuracy",
    "oracle-bleu": "Oracle BLEU",
    "muc-f1": "MUC F1",
    "parameters": "Parameters",
    "epoch-seconds": "Seconds an epoch",
}
_MEASURES = {m.name: m for m in (ORACLE_BLEU, WE_ACCURACY, SUITE_ACCURACY, MUC_F1)}


@dataclass(frozen=True)
class Entry:
    """A system's row in a target. A sweep has one for each setting."""

    system: str
    setting: str = ""

    def at(self, setting: str) -> Entry:
        """Return the same system's row at one value of a sweep."""
        return replace(self, setting=setting)


Side = Entry | Sequence[Entry]  # several stand for the best of them


@dataclass(frozen=True)
class Check:
    """One part of a claim. Without an `estimate`, `missing` says why."""

    label: str
    rule: Rule = POSITIVE
    estimate: Estimate | None = None
    missing: str = ""
    published: float | None = None
    otherwise: Verdict = Verdict.NOT_COMPUTED  # without an estimate

    @property
    def verdict(self) -> Verdict:
        return self.rule.judge(self.estimate) if self.estimate else self.otherwise


@dataclass(frozen=True)
class Evidence:
    """`records` are the rows of the target's CSV for one corpus."""

    plan: Plan
    corpus: str
    records: Sequence[Record]
    published: PublishedTable
    setting_label: str = "{}"
    significance: Significance = BOOTSTRAP  # the paper's, as a `Grid` has it

    def settings(self, entry: Entry) -> list[str]:
        """Return the values of a numeric sweep, from the least."""
        swept = {record["setting"] for record in self.records if record["system"] == entry.system}
        return sorted(swept - {""}, key=float)

    def difference(
        self, ours: Side, theirs: Side, metric: str = "bleu", rule: Rule = POSITIVE, split: str = ""
    ) -> Check:
        """Check one side's score minus the other's, by the tables' test."""
        sides = [[side] if isinstance(side, Entry) else side for side in (ours, theirs)]
        scope = ", ".join(filter(None, (_label(metric), split)))
        label = f"{scope}: {' − '.join(map(self._side_label, sides))}"
        found = [[self._find(entry, metric, split) for entry in side] for side in sides]
        if reasons := _why_missing(chain(*found)):
            return Check(label, rule, missing=reasons[0])
        # A run that failed outright says nothing for or against its method.
        if flawed := [record["note"] for record in chain(*found) if record.get("warning")]:
            return Check(label, rule, missing=flawed[0], otherwise=Verdict.WITHHELD)
        counts = [[self._counts(record) for record in side] for side in found]
        score = self._score(found[0][0])
        judge = judge_of(self.plan, score, len(counts[0][0][0]), self.significance)
        if (estimate := best_minus_best(judge, *counts)) is None:
            return Check(label, rule, missing=TOO_FEW.lower(), otherwise=Verdict.WITHHELD)
        return Check(label, rule, estimate, published=self._published_difference(found))

    def cost(self, ours: Entry, theirs: Entry, metric: str, rule: Rule, noise: float = 0) -> Check:
        """Check by how many percent one cost exceeds another. Each was measured once, so `noise`
        stands in for the half-width of an interval."""
        label = f"{_label(metric)}: {self._name(ours)} over {self._name(theirs)}, in percent"
        records = [self._find(entry, metric) for entry in (ours, theirs)]
        if reasons := _why_missing(records):
            return Check(label, rule, missing=reasons[0])
        cost, other = (float(record["value"]) for record in records)
        if noise and len({record.get("engine") for record in records}) > 1:
            return Check(label, rule, missing="the two were trained by different engines")
        if not other:
            return Check(label, rule, missing="the cost is too small to measure")
        excess = 100 * (cost / other - 1)
        return Check(label, rule, Estimate(excess, excess - noise, excess + noise))

    def share(self, label: str, count: int, total: int, rule: Rule) -> Check:
        """Check a percentage of the corpus's pronouns, with Wilson's interval."""
        from scipy.stats import binomtest

        if not total:
            reason = next((record["note"] for record in self.records if record["note"]), "")
            return Check(label, rule, missing=reason or "the annotator finds no such pronoun")
        low, high = binomtest(count, total).proportion_ci(method="wilson")
        return Check(label, rule, Estimate(100 * count / total, 100 * low, 100 * high))

    def _find(self, entry: Entry, metric: str, split: str = "") -> Record:
        """A row that the target lacks is n/a."""
        wanted = {"system": entry.system, "setting": entry.setting, "metric": metric, "subset": ""}
        for record in self.records:
            if wanted.items() <= record.items() and split in ("", record["split"]):
                return record
        note = f"the experiment gives no {_label(metric)} for {self._name(entry)}"
        return {"value": NOT_AVAILABLE, "note": note}

    def _score(self, record: Record) -> Score:
        run, metric = Run.parse(self.corpus, record["run"]), record["metric"]
        return Score("", "", run, _MEASURES.get(metric) or metric, record["split"])

    def _counts(self, record: Record) -> Seeds:
        score = self._score(record)
        return [seed.counts for seed in score.measure.of_seeds(self.plan, score.run, score.split)]

    def _published_difference(self, sides: Sequence[Sequence[Record]]) -> float | None:
        values = [[*map(self.published.beside, side)] for side in sides]
        if not all(chain(*values)):
            return None
        ours, theirs = (max(float(value.text) for value in side if value) for side in values)
        return ours - theirs

    def _name(self, entry: Entry) -> str:
        label = SYSTEMS[entry.system].label
        return f"{label} ({self.setting_label.format(entry.setting)})" if entry.setting else label

    def _side_label(self, side: Sequence[Entry]) -> str:
        if len(side) == 1:
            return self._name(side[0])
        if len({entry.system for entry in side}) > 1:
            return f"the best of {', '.join(map(self._name, side))}"
        return f"the best of {self._name(side[0].at(', '.join(entry.setting for entry in side)))}"


def best_minus_best(
    judge: Judge, ours: Sequence[Seeds], theirs: Sequence[Seeds]
) -> Estimate | None:
    """Estimate the best score of some systems minus that of others, unless cases are too few.

    A bound is that of our best system against its hardest rival. Each further system is a further
    chance to pass it, so the level is divided by their number.
    """
    level, bounds = LEVEL / max(len(ours), len(theirs)), []
    for system, rival in product(ours, theirs):
        if (difference := judge.difference(system, rival)) is None:
            return None
        bounds.append((difference.value, *difference.interval(level)))
    return Estimate(*np.reshape(bounds, (len(ours), len(theirs), 3)).min(1).max(0).tolist())


def _why_missing(records: Iterable[Record]) -> list[str]:
    return [record["note"] for record in records if record["value"] == NOT_AVAILABLE]


def _label(metric: str) -> str:
    return _LABELS.get(metric) or METRICS[metric].label
