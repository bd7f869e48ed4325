"""A checked experiment on a machine: all that rules and tables ask about."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AnnotationSettings
from anaphor.corpus.sources import Download, Source
from anaphor.corpus.synthetic import pronoun_genders
from anaphor.pipeline.checks import check_annotation, check_corpus_ids, check_experiment
from anaphor.pipeline.experiment import SPLITS, Experiment, Settings, language_pair
from anaphor.pipeline.layout import Layout
from anaphor.pipeline.machine import CONFIG_FILE, Machine, read_config, workflow_folder
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.runs import Run
from anaphor.pipeline.validation import blaming, parse, read_yaml, under


class Plan:
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        with blaming(CONFIG_FILE):
            self.machine = parse(Machine, {**read_config(), **overrides})
        self.file, self.name = self.machine.experiment_file, self.machine.experiment_name
        with blaming(self.file):
            self.experiment = parse(Experiment, read_yaml(self.file) or {})
            check_experiment(self.experiment)
            self.downloads = self._gather_downloads()
        check_corpus_ids(self.machine.corpora, self.experiment)
        self.paths = Layout(f"results/{self.name}")
        self._settings = {
            name: self.experiment.changed(corpus.settings)
            for name, corpus in self.experiment.corpora.items()
        }

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(self.machine.corpora or self.experiment.corpora))

    @property
    def main_corpora(self) -> list[str]:
        """The corpora that systems are compared on."""
        chosen = self.machine.corpora or self.experiment.main_corpora
        return list(dict.fromkeys(chosen or self.experiment.corpora))

    def prepared_files(self) -> list[str]:
        """The arrays of every corpus: its text, and its mentions if the annotator can read it."""
        pairs = list(product(self.corpora, SPLITS))
        mentions = [
            self.paths.mentions(*pair) for pair in pairs if not self.why_no_clusters(pair[0])
        ]
        return [self.paths.text(*pair) for pair in pairs] + mentions

    def runs(self, corpus: str) -> list[Run]:
        named = (Run.parse(corpus, name) for name in self.experiment.systems)
        return list(dict.fromkeys(map(self._plainest, named)))

    def settings(self, corpus: str) -> Settings:
        return self._settings[corpus]

    def recipe(self, run: Run) -> Recipe:
        return Recipe.of(run.trained, self.settings(run.corpus).changed(run.changed_sections))

    def lang(self, corpus: str, side: str) -> str:
        return language_pair(corpus)[side == "tgt"]

    def tokenizer(self, corpus: str, side: str) -> str:
        return self.settings(corpus).tokenizer(self.lang(corpus, side))

    def source(self, corpus: str, split: str) -> Source | None:
        return getattr(self.experiment.corpora[corpus], split)

    def source_files(self, corpus: str, split: str) -> list[str]:
        source = self.source(corpus, split)
        return [
            self.download_path(file.name) if isinstance(file, Download) else self.local(file)
            for file in (source.files if source else ())
        ]

    def check_files(self) -> None:
        """Refuse a main corpus whose own files are missing."""
        for corpus, split in product(self.main_corpora, SPLITS):
            source = self.source(corpus, split)
            with blaming(self.file), under("corpora", corpus, split):
                for file in source.files if source else ():
                    if isinstance(file, str) and not Path(self.local(file)).exists():
                        raise AnaphorError(
                            f"there is no file '{file}'",
                            "Paths are relative to the experiment file",
                        )

    def download_path(self, name: str = "{name}") -> str:
        return f"{self.machine.cache.expanduser()}/downloads/{name}"

    def local(self, path: str) -> str:
        """A path in an experiment file is relative to that file. It is spelt one way however the
        file was named, or Snakemake would take it for another input."""
        return os.path.relpath(self.file.resolve().parent / Path(path).expanduser())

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

    def environment(self, tool: str = "core") -> str:
        """Return the conda environment of a tool that has its own, or else the main one."""
        own = workflow_folder() / "envs" / f"{tool}.yaml"
        return str(own if own.is_file() else own.with_stem("core"))

    def why_no_clusters(self, corpus: str) -> str | None:
        try:
            check_annotation(corpus, self.settings(corpus), self.experiment)
        except AnaphorError as error:
            return error.cause
        return None

    def why_no_suite(self, corpus: str) -> str | None:
        if not self.experiment.corpora[corpus].synthetic:
            return "only the synthetic corpus has a pronoun suite"
        if pronoun_genders(self.lang(corpus, "tgt")) < 2:
            return 'this language translates "it" in one way only'
        return None

    def _plainest(self, run: Run) -> Run:
        """Drop the changes that change nothing, so that equal models are trained once."""
        for change in run.changes:
            without = replace(run, changes=tuple(each for each in run.changes if each != change))
            if self.recipe(without) == self.recipe(run):
                run = without
        return run

    def _gather_downloads(self) -> dict[str, Download]:
        downloads: dict[str, Download] = {}
        for corpus in self.experiment.corpora:
            sources = filter(None, (self.source(corpus, split) for split in SPLITS))
            for file in (file for source in sources for file in source.files):
                if isinstance(file, Download) and downloads.setdefault(file.name, file) != file:
                    with under("corpora", corpus):
                        raise AnaphorError(
                            f"two different downloads are named '{file.name}'",
                            "Give each its own name, or both the same address and checksum",
                        )
        return downloads
