"""What the tables of HAN share: their runs, their test and their control."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from anaphor.analysis.verdict import RANDOMISATION
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.report.provenance import WONG
from anaphor.report.scores import Grid, Result, Score
from anaphor.report.table import Cell, Table
from anaphor.systems import SYSTEMS

BASELINE, CONTROL = BASELINES = ("base-sent", "base-sent-continued")
BLEUS = ("tokenized-bleu", "bleu")  # the paper's, and the standard one

_RANDOMISATION = replace(RANDOMISATION, level=0.005)


def run_of(plan: Plan, corpus: str, system: str, read: Sequence[int] | None = None) -> Run:
    """Return a system's run, decoded with the offsets `read`. HAN keeps the offsets that its
    name stands for, whatever the experiment sets."""
    own = SYSTEMS[system].offsets
    offsets = {"han.offsets": own, "decoding.offsets": own if read is None else read}
    return plan.runs.named(corpus, system, offsets if own else {})


@dataclass(frozen=True)
class Rival:
    """A further run that HAN is tested against. `name` ends the heading of its p-values."""

    name: str
    mark: str
    label: str
    run: Callable[[Plan, str], Run]  # on a corpus


_CONTROL = Rival(
    "control",
    "†",
    f"the control, '{SYSTEMS[CONTROL].label}', which has HAN's budget of updates",
    lambda plan, corpus: run_of(plan, corpus, CONTROL),
)


@dataclass(frozen=True)
class Comparison:
    """A table in which every score is tested against Base Sent, and HAN's against its rivals."""

    title: str
    corner: str
    legend: str
    scores: Callable[[Plan], Iterable[Score]]
    rivals: Sequence[Rival] = ()

    @property
    def target(self) -> Target:
        return Target(self.needs, self.build)

    def needs(self, plan: Plan) -> list[str]:
        return _grid(self._tested(plan)).needs(plan)

    def build(self, plan: Plan) -> Table:
        grid = _grid(self._tested(plan))
        results = grid.results(plan)
        retests = [(rival, _retested(rival, plan, results)) for rival in (_CONTROL, *self.rivals)]
        for _, retested in retests:
            results = [*map(_with_flaws_of_rival, results, retested)]
        cells = [result.cell(plan) for result in results]
        legend = self.legend
        for rival, retested in retests:
            cells = [_marked(cell, rival, each) for cell, each in zip(cells, retested, strict=True)]
            legend += f" {rival.mark}: significantly better than {rival.label}."
        return Table(self.title, self.corner, cells, grid.notes(plan, results, legend))

    def _tested(self, plan: Plan) -> list[Score]:
        return [
            replace(score, baseline=run_of(plan, score.run.corpus, BASELINE))
            for score in self.scores(plan)
        ]


def _grid(scores: Sequence[Score]) -> Grid:
    return Grid(lambda _: scores, WONG, _RANDOMISATION)


def _retested(rival: Rival, plan: Plan, results: Sequence[Result]) -> list[Result]:
    def against(score: Score) -> Score:
        run = score.run
        return replace(score, baseline=rival.run(plan, run.corpus) if run.entry.offsets else None)

    return replace(_grid([against(result.score) for result in results]), ranks=False).results(plan)


def _with_flaws_of_rival(result: Result, retested: Result) -> Result:
    """The cell's note must explain each of its p-values that is missing."""
    return replace(result, baseline_flaws=[*result.baseline_flaws, *retested.baseline_flaws])


def _marked(cell: Cell, rival: Rival, result: Result) -> Cell:
    verdict = result.verdict
    p_value = "" if verdict.p_value is None else round(verdict.p_value, 4)
    record = {**cell.record, f"p_value_{rival.name}": p_value}
    return replace(cell, record=record, mark=cell.mark + rival.mark * (verdict.change == "better"))
