"""A checked experiment on a machine: what rules and tables ask before any job has run."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, Protocol

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.core.settings import WindowSettings
from anaphor.core.validation import blaming, parse_typed, under
from anaphor.core.yaml_files import read_yaml
from anaphor.corpus.sources import Source
from anaphor.evaluation import METRICS
from anaphor.experiment.checks import check_experiment, check_listed, check_run
from anaphor.experiment.machine import CONFIG_FILE, Machine, read_config
from anaphor.experiment.run_name import Run
from anaphor.experiment.run_resolver import RunResolver
from anaphor.experiment.schema import SPLITS, Experiment, Settings, TargetSettings, language_pair
from anaphor.experiment.seeds import Seeds
from anaphor.planning.input_files import InputFiles
from anaphor.planning.paths import Paths
from anaphor.planning.unavailable import Unavailable


class Product(Protocol):
    """A table, figure or page that has been made."""

    def save(self, files: Mapping[str, str]) -> None:
        """Write one file for each format; `files` maps a suffix to its path."""


@dataclass(frozen=True)
class Sweep:
    """A setting that a target tries several values of."""

    key: str
    values: tuple[float, ...]  # unless the experiment gives its own


@dataclass(frozen=True)
class Target:
    """Its functions get the plan as `Plan.for_target` returns it."""

    needs: Callable[[Plan], list[str]]
    build: Callable[[Plan], Product]
    kind: Literal["table", "figure", "page"] = "table"
    sweep: Sweep | None = None
    corpora: Callable[[Plan], list[str]] | None = None  # if it covers others than the main ones
    only_built: bool = False  # a page that shows what has been built, and asks for no more


class Plan:
    """Each of its parts answers one kind of question.

    runs:    what a run reads and can give, and which model it starts from
    seeds:   the runs behind one score
    files:   where the files are that the experiment names
    paths:   where its results go
    why_no:  the reason for an n/a
    targets: its tables, figures and pages
    """

    target = ""  # the one that is being planned or built

    def __init__(
        self, overrides: Mapping[str, Any], targets: Callable[[Experiment], Registry[Target]]
    ) -> None:
        with blaming(CONFIG_FILE):
            self.machine = machine = parse_typed(Machine, {**read_config(), **overrides})
        self.file, self.name = machine.experiment_file, machine.experiment_name
        self.paths = Paths(f"results/{self.name}")
        with blaming(self.file):
            self.experiment = experiment = parse_typed(Experiment, read_yaml(self.file) or {})
            self._settings = check_experiment(experiment)
            self.files = InputFiles(experiment, self._settings, machine, self.paths)
            self.why_no = Unavailable(experiment, self._settings, self.files)
            self.targets = targets(experiment)
            for name in experiment.targets:
                with under("targets", name):
                    _check_target_settings(self, name)
        check_listed("corpus", machine.corpora, experiment.corpora)
        check_listed("system", machine.systems, experiment.systems)
        self.runs = RunResolver(self._settings, machine.systems or experiment.systems)
        seeds = machine.seeds or experiment.seeds
        self.seeds = Seeds(self.runs, self._settings, seeds, experiment.head_seeds)

    # Corpora

    @property
    def corpora(self) -> list[str]:
        """All the experiment's corpora, or those that the machine's settings keep."""
        return list(dict.fromkeys(self.machine.corpora or self.experiment.corpora))

    @property
    def main_corpora(self) -> list[str]:
        """The corpora that systems are compared on."""
        chosen = self.machine.corpora or self.experiment.main_corpora
        return list(dict.fromkeys(chosen or self.experiment.corpora))

    def settings(self, corpus: str) -> Settings:
        """Return the experiment's settings, with the corpus's own in their place."""
        return self._settings[corpus]

    def lang(self, corpus: str, side: str) -> str:
        """Return the language of the side "src" or "tgt"."""
        return language_pair(corpus)[side == "tgt"]

    def languages(self, corpus: str) -> dict[str, str]:
        """Return the language of `src` and of `tgt`."""
        return {side: self.lang(corpus, side) for side in ("src", "tgt")}

    def tokenizer(self, corpus: str, side: str) -> str:
        """Return the name of a side's tokenizer."""
        return self.settings(corpus).tokenizer(self.lang(corpus, side))

    def source(self, corpus: str, split: str) -> Source | None:
        """Return where a split is read from, unless it is generated or absent."""
        return self.experiment.corpora[corpus].sources.get(split)

    def suites(self, corpus: str) -> list[str]:
        """Return the names of a corpus's contrastive suites."""
        return self.files.suites(corpus)

    # Targets

    def for_target(self, name: str) -> Plan:
        """A target that `corpora` has moved off its own corpora is no longer as published."""
        plan = copy.copy(self)
        plan.target = name
        published = plan._target_settings.corpora or self.experiment.main_corpora
        if self.machine.corpora and published and not {*plan.target_corpora()} <= {*published}:
            plan.experiment = self.experiment.model_copy(update={"as_published": False})
        return plan

    def target_corpora(self) -> list[str]:
        """Return the corpora that the current target covers."""
        named = dict.fromkeys(n for n in self._target_settings.corpora if n in self.corpora)
        usual = self.targets[self.target].corpora if self.target else None
        return list(named) or (usual and usual(self)) or self.main_corpora

    def target_values(self) -> list[float]:
        """Return the values of the current target's sweep."""
        sweep = self.targets[self.target].sweep
        return sorted({*(self._target_settings.values or (sweep.values if sweep else ()))})

    @property
    def _target_settings(self) -> TargetSettings:
        return self.experiment.targets.get(self.target, TargetSettings())

    # Paths that depend on settings

    def counts(self, run: Run, metric: str, split: str = "test") -> str:
        """Return the file of a run's statistics, for a metric of translations or of a suite."""
        if suite := METRICS[metric].suite:
            return self.paths.suite_counts(run.corpus, run.name, suite)
        return self.paths.counts(run.corpus, run.name, split, metric)

    def mentions(self, corpus: str, split: str) -> str:
        """The mentions in the corpus's own windows."""
        return self.paths.in_windows("mentions", corpus, split, self.settings(corpus).window)

    def cluster_shards(self, corpus: str, split: str, window: WindowSettings) -> list[str]:
        """Return the files of a split's clusters. Only training data has several."""
        shards = range(self.settings(corpus).annotation.shards if split == "train" else 1)
        return [self.paths.in_windows(f"clusters.{n}.jsonl", corpus, split, window) for n in shards]

    def prepared_files(self, corpora: list[str] | None = None) -> list[str]:
        """The arrays of each corpus: its text, and its mentions if the annotator can read it."""
        pairs = list(product(corpora or self.corpora, SPLITS))
        mentions = [self.mentions(*pair) for pair in pairs if not self.why_no.clusters(pair[0])]
        return [self.paths.text(*pair) for pair in pairs] + mentions


def _check_target_settings(plan: Plan, name: str) -> None:
    settings, sweep = plan.experiment.targets[name], plan.targets[name].sweep
    check_listed("corpus", settings.corpora, plan.experiment.corpora)
    if sweep is None:
        if settings.values:
            sweeping = (other for other in plan.targets if plan.targets[other].sweep)
            raise AnaphorError("it sweeps no setting", f"Give values only to {', '.join(sweeping)}")
        return
    corpora = settings.corpora or plan.experiment.main_corpora or plan.experiment.corpora
    for corpus, value in product(corpora, settings.values):
        # Windows with no room for the sentences ahead are left out of a sweep.
        if sweep.key != "window.size" or not 0 < value <= plan.settings(corpus).window.ahead:
            check_run(Run(corpus, "base-doc").changed({sweep.key: value}), plan.settings(corpus))
