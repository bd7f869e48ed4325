"""A checked experiment on a machine: all that rules and tables ask about."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.core.settings import AnnotationSettings, DecodingSettings, WindowSettings
from anaphor.corpus.sources import Download, Source, open_source
from anaphor.corpus.synthetic import pronoun_genders
from anaphor.evaluation import METRICS, SUITE_OF_METRIC
from anaphor.pipeline.checks import (
    check_annotation,
    check_corpus_ids,
    check_experiment,
    check_system_names,
)
from anaphor.pipeline.experiment import READ_SPLITS, SPLITS, Experiment, Settings, language_pair
from anaphor.pipeline.layout import Layout, suite_split
from anaphor.pipeline.lineage import Lineage
from anaphor.pipeline.machine import CONFIG_FILE, Machine, read_config, workflow_folder
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.runs import Run
from anaphor.pipeline.targets import SWEEPS
from anaphor.pipeline.validation import blaming, parse, read_yaml, under


class Plan:
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        with blaming(CONFIG_FILE):
            self.machine = parse(Machine, {**read_config(), **overrides})
        self.file, self.name = self.machine.experiment_file, self.machine.experiment_name
        with blaming(self.file):
            self.experiment = parse(Experiment, read_yaml(self.file) or {})
            self._settings = check_experiment(self.experiment)
            self.downloads = self._gather_downloads()
        check_corpus_ids(self.machine.corpora, self.experiment)
        check_system_names(self.machine.systems, self.experiment)
        self.paths = Layout(f"results/{self.name}")
        self._lineage = Lineage(self._settings)

    # Corpora

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(self.machine.corpora or self.experiment.corpora))

    @property
    def main_corpora(self) -> list[str]:
        """The corpora that systems are compared on."""
        chosen = self.machine.corpora or self.experiment.main_corpora
        return list(dict.fromkeys(chosen or self.experiment.corpora))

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

    def settings(self, corpus: str) -> Settings:
        return self._settings[corpus]

    def lang(self, corpus: str, side: str) -> str:
        return language_pair(corpus)[side == "tgt"]

    def tokenizer(self, corpus: str, side: str) -> str:
        return self.settings(corpus).tokenizer(self.lang(corpus, side))

    def suites(self, corpus: str) -> list[str]:
        own = self.experiment.corpora[corpus]
        src, tgt = language_pair(corpus)
        generated = own.synthetic and src == "en" and pronoun_genders(tgt) > 1
        return list(dict.fromkeys([*(SUITE_OF_METRIC.values() if generated else ()), *own.suites]))

    # Runs

    def run(self, corpus: str, system: str, changes: Mapping[str, object] | None = None) -> Run:
        """Return a run without the changes that change nothing, so equal models are one."""
        return self._lineage.plainest(Run.parse(corpus, system).changed(changes or {}))

    def runs(self, corpus: str) -> list[Run]:
        """The rows of Table 3."""
        names = self.machine.systems or self.experiment.systems
        return list(dict.fromkeys(self.run(corpus, name) for name in names))

    def recipe(self, run: Run) -> Recipe:
        return self._lineage.recipe(run)

    def decoding(self, run: Run) -> DecodingSettings:
        return self._lineage.decoding(run)

    def start(self, run: Run) -> Run | None:
        """The run whose weights this one starts from."""
        return self._lineage.start(run)

    # Files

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

    def source(self, corpus: str, split: str) -> Source | None:
        return getattr(self.experiment.corpora[corpus], split)

    def source_files(self, corpus: str, split: str) -> list[str]:
        """The files that a split or a suite is read from, as jobs see them."""
        return [
            self.download_path(file.name) if isinstance(file, Download) else self.local(file)
            for file in self._files(corpus).get(split, ())
        ]

    def absent_files(self, corpus: str, split: str | None = None) -> list[str]:
        """The user's own files, of one split or of all, that are not there."""
        lists = (files for name, files in self._files(corpus).items() if split in (None, name))
        own = (file for files in lists for file in files if isinstance(file, str))
        return [file for file in own if not Path(self.local(file)).exists()]

    def published_files(self, corpus: str) -> Iterator[Download]:
        lists = self._files(corpus).values()
        return (file for files in lists for file in files if isinstance(file, Download))

    def check_files(self) -> None:
        """Refuse a main corpus whose own files are missing."""
        for corpus, split in product(self.main_corpora, SPLITS):
            with blaming(self.file), under("corpora", corpus, split):
                for file in self.absent_files(corpus, split):
                    raise AnaphorError(
                        f"there is no file '{file}'", "Paths are relative to the experiment file"
                    )

    def download_path(self, name: str = "{name}") -> str:
        return f"{self.machine.cache.expanduser()}/downloads/{name}"

    def local(self, path: str) -> str:
        """A path in an experiment file is relative to that file. It is spelt one way however the
        file was named, or Snakemake would take it for another input."""
        return os.path.relpath(self.file.resolve().parent / Path(path).expanduser())

    # Tools

    def annotation(self, corpus: str) -> AnnotationSettings:
        """Return the settings with `path` as jobs see it: a file, a folder or a hub's name."""
        settings = self.settings(corpus).annotation
        return replace(settings, path=next(iter(self.annotator_files(corpus)), settings.path))

    def annotator_files(self, corpus: str) -> list[str]:
        """Return the annotator's model or clusters, if they are on this machine or made here."""
        settings = self.settings(corpus).annotation
        if not settings.path:
            return [self.paths.s2e()] if settings.annotator == "s2e" else []
        path = self.local(settings.path)
        return [path] if settings.annotator in ("file", "s2e") or Path(path).exists() else []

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

    # Why a cell of a table is n/a

    def why_no_clusters(self, corpus: str) -> str | None:
        try:
            check_annotation(corpus, self.settings(corpus), self.experiment)
        except AnaphorError as error:
            return error.cause
        return None

    def why_no_run(self, corpus: str, system: str) -> str | None:
        needs_clusters = Run.parse(corpus, system).entry.needs_clusters
        return self.why_no_clusters(corpus) if needs_clusters else None

    def why_no_metric(self, corpus: str, metric: str) -> str | None:
        if suite := SUITE_OF_METRIC.get(metric):
            return self.why_no_split(corpus, suite_split(suite))
        entry = METRICS[metric]
        if entry.why_not and (reason := entry.why_not(*language_pair(corpus))):
            return reason
        if self.experiment.metric_models.get(metric, "its own") is None:
            return f"it needs a pretrained model, and metric_models.{metric} names none"
        return None

    def why_no_future(self, corpus: str, split: str) -> str | None:
        """Why a model that reads ahead would find nothing there, in training or on this split."""
        if any(self._format(corpus, each) == "groups" for each in ("train", split)):
            return "ready-made groups end on the scored sentence, so there is no next one"
        return None

    def why_no_split(self, corpus: str, split: str) -> str | None:
        own, pair = self.experiment.corpora[corpus], language_pair(corpus)
        if split == "cataphora":
            if "en" not in map(base_language, pair):
                return "the cataphora suite is found on the English side, and there is none"
            return self.why_no_split(corpus, "held_out")
        if split in self._files(corpus):
            absent = self.absent_files(corpus, split)
            return f"there is no file '{absent[0]}'" if absent else None
        if split in READ_SPLITS:
            generated = own.synthetic and split != "external"
            return None if generated else f"the corpus has no '{split}' source"
        if split in map(suite_split, self.suites(corpus)):
            return None
        if own.synthetic and pair[0] == "en":
            return 'this language translates "it" in one way only'
        return f"the corpus has no suite '{split.removeprefix(suite_split(''))}'"

    def _format(self, corpus: str, split: str) -> str | None:
        """The stated format, or else the one that files on this machine turn out to have."""
        source = self.source(corpus, split) if split in READ_SPLITS else None
        if source is None or source.format:
            return source.format if source else None
        files = tuple(self.source_files(corpus, split))
        return _detected_format(replace(source, max_sentences=None), files, *language_pair(corpus))

    def _files(self, corpus: str) -> dict[str, tuple[str | Download, ...]]:
        own = self.experiment.corpora[corpus]
        sources = {split: self.source(corpus, split) for split in READ_SPLITS}
        files = {split: source.files for split, source in sources.items() if source}
        return files | {suite_split(name): suite.files for name, suite in own.suites.items()}

    def _gather_downloads(self) -> dict[str, Download]:
        downloads: dict[str, Download] = {}
        for corpus in self.experiment.corpora:
            for file in self.published_files(corpus):
                if downloads.setdefault(file.name, file) != file:
                    with under("corpora", corpus):
                        raise AnaphorError(
                            f"two different downloads are named '{file.name}'",
                            "Give each its own name, or both the same address and checksum",
                        )
        return downloads


@cache
def _detected_format(source: Source, files: tuple[str, ...], src: str, tgt: str) -> str | None:
    try:
        with open_source(source, files, src, tgt) as (name, _):
            return name
    except AnaphorError:  # the job that reads them will say what is wrong
        return None
