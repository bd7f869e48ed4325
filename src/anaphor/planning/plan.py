"""All that rules and tables ask about: an experiment's targets, runs, results and tools."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from anaphor.core.languages import base_language
from anaphor.core.settings import DecodingSettings, WindowSettings
from anaphor.evaluation import METRICS, SUITE_OF_METRIC
from anaphor.experiment.lineage import Lineage
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.runs import Run
from anaphor.experiment.schema import SPLITS
from anaphor.planning.targets import SWEEPS
from anaphor.planning.unavailable import Gaps
from anaphor.systems.recipe import Recipe


class Plan(Gaps):
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        super().__init__(overrides)
        self._lineage = Lineage(self._settings)

    def target_corpora(self, target: str) -> list[str]:
        """The corpora that a table or figure covers."""
        own = self.experiment.targets.get(target)
        if named := [name for name in (own.corpora if own else ()) if name in self.corpora]:
            return list(dict.fromkeys(named))
        usual = {
            "table1": self.corpora,
            "table2": self.corpora,
            "table4": [name for name in self.corpora if name not in self.main_corpora],
            "table10": [n for n in self.corpora if base_language(self.lang(n, "tgt")) == "vi"],
        }
        return usual.get(target) or self.main_corpora

    def for_target(self, target: str) -> Plan:
        """A target that `corpora` has moved off its own corpora is no longer as published."""
        own, plan = self.experiment.targets.get(target), copy.copy(self)
        published = (own and own.corpora) or self.experiment.main_corpora
        if (
            self.machine.corpora
            and published
            and not {*self.target_corpora(target)} <= {*published}
        ):
            plan.experiment = self.experiment.model_copy(update={"as_published": False})
        return plan

    def target_values(self, target: str) -> list[float]:
        own = self.experiment.targets.get(target)
        return sorted({*((own and own.values) or SWEEPS[target].values)})

    def run(self, corpus: str, system: str, changes: Mapping[str, object] | None = None) -> Run:
        """Return a run without the changes that change nothing, so equal models are one."""
        return self._lineage.plainest(Run.parse(corpus, system).changed(changes or {}))

    def runs(self, corpus: str) -> list[Run]:
        """The rows of Table 3."""
        names = self.machine.systems or self.experiment.systems
        return list(dict.fromkeys(self.run(corpus, name) for name in names))

    def seeded(self, run: Run) -> dict[int, Run]:
        """Return a run for each seed, or just the one if it names its own seed or reads none."""
        if own := dict(run.changes).get("seed"):
            return {int(own): run}
        if not run.entry.trains:
            return {self.shown_seed(run.corpus): run}
        seeds = self.seeds(run.corpus)
        if self.has_head_seeds(run):
            each = {
                seed: {"seed": seeds[0], "aligned.seed": seed}
                for seed in self.experiment.head_seeds
            }
            return {seed: self._lineage.plainest(run.changed(each[seed])) for seed in sorted(each)}
        return {seed: self._lineage.plainest(run.changed({"seed": seed})) for seed in seeds}

    def has_head_seeds(self, run: Run) -> bool:
        """Whether the seeds of a run are those of its head alone, on one translator."""
        is_free = not {"seed", "aligned.seed"} & dict(run.changes).keys()
        has_several = len(self.seeds(run.corpus)) == 1 and bool(self.experiment.head_seeds)
        return is_free and has_several and self.translator(run) is not None

    def shown(self, run: Run) -> Run:
        """Return the one of `seeded` that stands for them where a single model is shown."""
        return self.seeded(run).get(self.shown_seed(run.corpus), run)

    def recipe(self, run: Run) -> Recipe:
        return self._lineage.recipe(run)

    def decoding(self, run: Run) -> DecodingSettings:
        return self._lineage.decoding(run)

    def start(self, run: Run) -> Run | None:
        """The run whose weights this one starts from."""
        return self._lineage.start(run)

    def translator(self, run: Run) -> Run | None:
        """The run whose lists and scores this one's head reads, if that is trained alone."""
        return self._lineage.translator(run)

    def is_read_by_head(self, run: Run) -> bool:
        """Whether a run is to note how it words the mentions, for such a head."""
        own = self.settings(run.corpus).aligned.translator
        listed = (Run.parse(run.corpus, name) for name in self.experiment.systems)
        translators = {own, *(self.recipe(each).frozen_translator for each in listed)}
        return run.system in translators and not self.why_no_clusters(run.corpus)

    def counts(self, run: Run, metric: str, split: str = "test") -> str:
        if suite := SUITE_OF_METRIC.get(metric):
            return self.paths.suite_counts(run.corpus, run.name, suite)
        return self.paths.counts(run.corpus, run.name, metric, split)

    def mentions(self, corpus: str, split: str) -> str:
        """The mentions in the corpus's own windows."""
        return self.paths.mentions(corpus, split, self.settings(corpus).window)

    def shard_count(self, corpus: str, split: str) -> int:
        return self.settings(corpus).annotation.shards if split == "train" else 1

    def cluster_shards(self, corpus: str, split: str, window: WindowSettings) -> list[str]:
        shards = range(self.shard_count(corpus, split))
        return [self.paths.clusters(corpus, split, window, shard) for shard in shards]

    def prepared_files(self, corpora: list[str] | None = None) -> list[str]:
        """The arrays of each corpus: its text, and its mentions if the annotator can read it."""
        pairs = list(product(corpora or self.corpora, SPLITS))
        mentions = [self.mentions(*pair) for pair in pairs if not self.why_no_clusters(pair[0])]
        return [self.paths.text(*pair) for pair in pairs] + mentions

    def metric_model(self, metric: str) -> str | None:
        """Return a metric's pretrained model as jobs see it: a path, or a hub's name."""
        name = self.experiment.metric_models.get(metric, METRICS[metric].model)
        return self.local(name) if name and Path(self.local(name)).exists() else name

    @property
    def metrics_with_model(self) -> list[str]:
        names = dict.fromkeys([*METRICS, *self.experiment.metrics])
        return [name for name in names if METRICS[name].model or self.metric_model(name)]

    def environment(self, tool: str = "core") -> str:
        """Return the conda environment of a tool that has its own, or else the main one."""
        folder = workflow_folder() / "envs"
        name = f"{tool}.yaml" if (folder / f"{tool}.yaml").is_file() else "core.yaml"
        cuda = folder / "cuda" / name
        return str(cuda if self.machine.uses_gpu and cuda.is_file() else folder / name)

    def fetched(self, tool: str = "{tool}") -> str:
        """The mark that a tool has been loaded once, in this form of its environment."""
        return f"{self.paths.root}/fetched/{'cuda' if self.machine.uses_gpu else 'cpu'}/{tool}.json"
