"""A checked experiment on a machine, and where the files that it names are."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AnnotationSettings
from anaphor.core.validation import blaming, parse, read_yaml, under
from anaphor.corpus.sources import Download, Source, open_source
from anaphor.corpus.synthetic import pronoun_genders
from anaphor.evaluation import SUITE_OF_METRIC
from anaphor.experiment.checks import (
    check_corpus_ids,
    check_experiment,
    check_system_names,
)
from anaphor.experiment.machine import CONFIG_FILE, Machine, read_config
from anaphor.experiment.schema import (
    READ_SPLITS,
    SPLITS,
    Experiment,
    Settings,
    language_pair,
    suite_split,
)
from anaphor.planning.paths import Layout
from anaphor.text.agreement import bundled_table


class Inputs:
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

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(self.machine.corpora or self.experiment.corpora))

    @property
    def main_corpora(self) -> list[str]:
        """The corpora that systems are compared on."""
        chosen = self.machine.corpora or self.experiment.main_corpora
        return list(dict.fromkeys(chosen or self.experiment.corpora))

    def settings(self, corpus: str) -> Settings:
        return self._settings[corpus]

    def seeds(self, corpus: str) -> list[int]:
        """The seeds that a score is the mean over."""
        return sorted(
            {*(self.machine.seeds or self.experiment.seeds or [self.settings(corpus).seed])}
        )

    def shown_seed(self, corpus: str) -> int:
        """The seed of an exhibit that shows one model. It is never one more to train."""
        own, seeds = self.settings(corpus).seed, self.seeds(corpus)
        return own if own in seeds else seeds[0]

    def lang(self, corpus: str, side: str) -> str:
        return language_pair(corpus)[side == "tgt"]

    def tokenizer(self, corpus: str, side: str) -> str:
        return self.settings(corpus).tokenizer(self.lang(corpus, side))

    def suites(self, corpus: str) -> list[str]:
        own = self.experiment.corpora[corpus]
        src, tgt = language_pair(corpus)
        generated = own.synthetic and src == "en" and pronoun_genders(tgt) > 1
        return list(dict.fromkeys([*(SUITE_OF_METRIC.values() if generated else ()), *own.suites]))

    def source(self, corpus: str, split: str) -> Source | None:
        return getattr(self.experiment.corpora[corpus], split)

    def source_files(self, corpus: str, split: str) -> list[str]:
        """The files that a split or a suite is read from, as jobs see them."""
        return [*map(self.located, self._files(corpus).get(split, ()))]

    def located(self, file: str | Download) -> str:
        return self.download_path(file.name) if isinstance(file, Download) else self.local(file)

    def absent_files(self, corpus: str, split: str | None = None) -> list[str]:
        """The user's own files, of one split or of all, that are not there."""
        lists = (files for name, files in self._files(corpus).items() if split in (None, name))
        own = (file for files in lists for file in files if isinstance(file, str))
        return [file for file in own if not Path(self.local(file)).exists()]

    def published_files(self, corpus: str) -> Iterator[Download]:
        lists = self._files(corpus).values()
        return (file for files in lists for file in files if isinstance(file, Download))

    def needed_downloads(self) -> list[Download]:
        """Those of the chosen corpora, and of an annotator that is trained for them."""
        files = [file for corpus in self.corpora for file in self.published_files(corpus)]
        s2e, paths = self.experiment.s2e, [self.annotation(each).path for each in self.corpora]
        if s2e and self.paths.s2e() in paths:
            files += [file for file in (*s2e.train, *s2e.valid) if isinstance(file, Download)]
        return files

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

    def agreement_table(self, corpus: str) -> str:
        own = self.settings(corpus).negatives.table
        return self.local(own) if own else str(bundled_table(*language_pair(corpus)))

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

    def _format(self, corpus: str, split: str) -> str | None:
        """The stated format, or else the one that files on this machine turn out to have."""
        source = self.source(corpus, split) if split in READ_SPLITS else None
        if source is None or source.format:
            return source.format if source else None
        files = tuple(str(Path(file).resolve()) for file in self.source_files(corpus, split))
        return _detected_format(replace(source, max_sentences=None), files, *language_pair(corpus))

    def _files(self, corpus: str) -> dict[str, tuple[str | Download, ...]]:
        own = self.experiment.corpora[corpus]
        sources = {split: self.source(corpus, split) for split in READ_SPLITS}
        files = {split: source.files for split, source in sources.items() if source}
        return files | {suite_split(name): suite.files for name, suite in own.suites.items()}

    def _gather_downloads(self) -> dict[str, Download]:
        downloads: dict[str, Download] = {}
        s2e, corpora = self.experiment.s2e, self.experiment.corpora
        named: dict[tuple[str, ...], Iterable[str | Download]] = {
            **{("corpora", corpus): self.published_files(corpus) for corpus in corpora},
            ("s2e",): (*s2e.train, *s2e.valid) if s2e else (),
        }
        for keys, files in named.items():
            for file in files:
                if isinstance(file, Download) and downloads.setdefault(file.name, file) != file:
                    with under(*keys):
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
