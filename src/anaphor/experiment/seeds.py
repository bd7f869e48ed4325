"""Which seeds a score is the mean over, and which one stands for them where a model is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from anaphor.experiment.run_name import Run
from anaphor.experiment.run_resolver import RunResolver
from anaphor.experiment.schema import Settings


@dataclass(frozen=True)
class Seeds:
    """`chosen` are the machine's seeds or the experiment's. `of_head` are its `head_seeds`."""

    all_runs: RunResolver
    of_corpus: Mapping[str, Settings]
    chosen: Sequence[int]
    of_head: Sequence[int]

    def numbers(self, corpus: str) -> list[int]:
        """Return the seeds that a corpus's models are trained with."""
        return sorted({*(self.chosen or [self.of_corpus[corpus].seed])})

    def shown_number(self, corpus: str) -> int:
        """The seed of an exhibit that shows one model. It is never one more to train."""
        seed, numbers = self.of_corpus[corpus].seed, self.numbers(corpus)
        return seed if seed in numbers else numbers[0]

    def runs(self, run: Run) -> dict[int, Run]:
        """Return a run for each seed, or just the one if it names its own seed or reads none."""
        if seed := dict(run.changes).get("seed"):
            return {int(seed): run}
        if not run.entry.trains:
            return {self.shown_number(run.corpus): run}
        numbers = self.numbers(run.corpus)
        changes = {n: {"seed": n} for n in numbers}
        if self.are_of_head(run):
            changes = {n: {"seed": numbers[0], "aligned.seed": n} for n in sorted(self.of_head)}
        return {n: self.all_runs.plainest(run.changed(change)) for n, change in changes.items()}

    def are_of_head(self, run: Run) -> bool:
        """Whether the seeds of a run are those of its head alone, on one translator."""
        is_free = not {"seed", "aligned.seed"} & dict(run.changes).keys()
        has_several = len(self.numbers(run.corpus)) == 1 and bool(self.of_head)
        return is_free and has_several and self.all_runs.translator(run) is not None

    def shown(self, run: Run) -> Run:
        """Return the run that stands for all of its seeds where one model is shown."""
        return self.runs(run).get(self.shown_number(run.corpus), run)
