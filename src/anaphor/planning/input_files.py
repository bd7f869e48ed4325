"""Where the files and models are that an experiment names, as its jobs see them."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AnnotationSettings
from anaphor.core.validation import blaming, under
from anaphor.corpus.readers.implied_files import implied_files
from anaphor.corpus.sources import Download
from anaphor.corpus.synthetic.suite import pronoun_genders
from anaphor.evaluation import METRICS
from anaphor.experiment.machine import Machine
from anaphor.experiment.schema import OUTPUT, SPLITS, Experiment, Settings, language_pair
from anaphor.planning.paths import Paths
from anaphor.text.agreement import bundled_table


class InputFiles:
    """Paths are relative to the working folder, and safe to give to Snakemake."""

    def __init__(
        self,
        experiment: Experiment,
        settings: Mapping[str, Settings],
        machine: Machine,
        paths: Paths,
    ) -> None:
        self._experiment, self._settings, self._machine = experiment, settings, machine
        self._file, self._paths, self._corpora = machine.experiment_file, paths, experiment.corpora
        self.downloads = self._gather_downloads()

    def suites(self, corpus: str) -> list[str]:
        """Return the names of a corpus's contrastive suites, made here or listed."""
        described, (src, tgt) = self._corpora[corpus], language_pair(corpus)
        generates = described.synthetic and src == "en" and pronoun_genders(tgt) > 1
        made = ["pronouns", "cataphors"] if generates else []
        if "case-accuracy" in self._experiment.all_metrics:
            made.append("cases")
        return list(dict.fromkeys([*made, *described.suites]))

    def source_files(self, corpus: str, split: str) -> list[str]:
        """The files that a split, a suite or an output is read from, as jobs see them."""
        return [*map(self.located, self._corpora[corpus].files.get(split, ()))]

    def files_beside(self, corpus: str, split: str) -> list[str]:
        """The files that a reader finds by itself: ids of documents, and OPUS's unpacked texts."""
        paths = (Path(self.local(file)) for file in self._users_files(corpus, split))
        return sorted({str(implied) for path in paths for implied in implied_files(path)})

    def located(self, file: str | Download) -> str:
        """Return the path of a user's file, or where a download will lie."""
        return self.download_path(file.name) if isinstance(file, Download) else self.local(file)

    def absent_files(self, corpus: str, split: str | None = None) -> list[str]:
        """The user's own files, of one split or of all, that are not there."""
        files = self._users_files(corpus, split)
        return [file for file in files if not Path(self.local(file)).exists()]

    def _users_files(self, corpus: str, split: str | None) -> Iterator[str]:
        parts = self._corpora[corpus].files
        lists = parts.values() if split is None else [parts.get(split, ())]
        return (file for files in lists for file in files if isinstance(file, str))

    def published_files(self, corpus: str) -> Iterator[Download]:
        """Yield the downloads of a corpus's splits and suites."""
        lists = self._corpora[corpus].files.values()
        return (file for files in lists for file in files if isinstance(file, Download))

    def needed_downloads(self, corpora: list[str]) -> list[Download]:
        """Those of the corpora, and of an annotator that is trained for them."""
        files = [file for corpus in corpora for file in self.published_files(corpus)]
        s2e, paths = self._experiment.s2e, [self.annotation(corpus).path for corpus in corpora]
        if s2e and self._paths.s2e() in paths:
            files += [file for file in (*s2e.train, *s2e.valid) if isinstance(file, Download)]
        return files

    def check(self, corpora: list[str]) -> None:
        """Refuse a corpus whose own files are missing."""
        for corpus in corpora:
            keys: dict[str, tuple[str, ...]] = {split: (split,) for split in SPLITS}
            keys |= {OUTPUT + name: ("outputs", name) for name in self._corpora[corpus].outputs}
            for part, key in keys.items():
                with blaming(self._file), under("corpora", corpus, *key):
                    for file in self.absent_files(corpus, part):
                        raise AnaphorError(
                            f"there is no file '{file}'",
                            "Paths are relative to the experiment file",
                        )

    def download_path(self, name: str = "{name}") -> str:
        """Return where a download lies in the cache."""
        return f"{self._cache}/downloads/{name}"

    def local(self, path: str) -> str:
        """A path in an experiment file is relative to that file. It is spelt one way however the
        file was named, or Snakemake would take it for another input."""
        return self.literal(os.path.relpath(self._file.resolve().parent / Path(path).expanduser()))

    def literal(self, path: str | Path) -> str:
        """Return a path to the same file that Snakemake takes as it stands."""
        return str(_without_braces(Path(path), self._cache))

    def members(self, folder: str) -> list[str]:
        """Return the files in a folder, or none if it is not on this machine."""
        return sorted(self.literal(path) for path in Path(folder).glob("*") if path.is_file())

    @cached_property
    def _cache(self) -> Path:
        cache = self._machine.cache.expanduser()
        if "{" in str(cache):
            cache.mkdir(parents=True, exist_ok=True)
        return _without_braces(cache, Path(".cache"))

    def agreement_table(self, corpus: str) -> str:
        """Return the file that says which pronoun goes with which gender."""
        table = self._settings[corpus].negatives.table
        return self.local(table) if table else str(bundled_table(*language_pair(corpus)))

    def engine(self, row: str) -> dict[str, Any]:
        """Return how to open a row's engine, with paths as jobs see them."""
        if (settings := self._experiment.engine_settings(row)) is None:
            return {"model": row}
        paths = {
            "model": settings.model if settings.server else self._model(settings.model),
            "prompt": settings.prompt and self.local(settings.prompt),
            "clusters": settings.clusters and self.local(settings.clusters),
            "reranker": settings.reranker and self._model(settings.reranker),
        }
        return settings.stated() | {name: path for name, path in paths.items() if path}

    def word_list(self, corpus: str) -> str | None:
        """Return the user's word list for the target language, if there is one."""
        file = self._experiment.word_lists.get(language_pair(corpus)[1])
        return file and self.local(file)

    def annotation(self, corpus: str) -> AnnotationSettings:
        """Return the settings with `path` as jobs see it: a file, a folder or a hub's name."""
        settings = self._settings[corpus].annotation
        return replace(settings, path=next(iter(self.annotator_files(corpus)), settings.path))

    def annotator_files(self, corpus: str) -> list[str]:
        """Return the annotator's model or clusters, if they are on this machine or made here."""
        settings = self._settings[corpus].annotation
        if not settings.path:
            return [self._paths.s2e()] if settings.annotator == "s2e" else []
        path = self.local(settings.path)
        return [path] if settings.annotator in ("file", "s2e") or Path(path).exists() else []

    def backbone(self, corpus: str) -> str | None:
        """Return the pretrained model that runs start from: a folder or a hub's name."""
        backbone = self._settings[corpus].backbone
        return self._model(backbone.name) if backbone else None

    def metric_model(self, metric: str) -> str | None:
        """Return a metric's model, if it has one: a path or a hub's name."""
        name = self._experiment.metric_models.get(metric, METRICS[metric].model)
        return name and self._model(name)

    @property
    def metrics_with_model(self) -> list[str]:
        """The metrics whose jobs run a model."""
        names = sorted({*METRICS, *self._experiment.all_metrics})
        return [name for name in names if METRICS[name].model or self.metric_model(name)]

    def _model(self, name: str) -> str:
        """Return a path on this machine, or else the name on a hub."""
        return self.local(name) if Path(self.local(name)).exists() else name

    def _gather_downloads(self) -> dict[str, Download]:
        downloads: dict[str, Download] = {}
        s2e = self._experiment.s2e
        named: dict[tuple[str, ...], Iterable[str | Download]] = {
            **{("corpora", corpus): self.published_files(corpus) for corpus in self._corpora},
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


def _without_braces(path: Path, cache: Path) -> Path:
    """Snakemake takes braces in a path for a wildcard, and has no way to escape them, so go by a
    link. The file's neighbours get links too, since a reader may look for ids among them."""
    part = next((entry for entry in (path, *path.parents) if "{" in entry.name), None)
    if part is None or not path.exists():
        return path
    folder, plain = part.parent.resolve(), str.maketrans("{}", "()")
    links = cache / "links" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]
    links.mkdir(parents=True, exist_ok=True)
    for entry in folder.glob("*{*"):
        with suppress(FileExistsError):
            (links / entry.name.translate(plain)).symlink_to(entry)
    return links / part.name.translate(plain) / path.relative_to(part)
