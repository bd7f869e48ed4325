"""The benchmarks' text: the start of a corpus, prepared by the workflow's stages and cached."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from anaphor.annotators.loading import load_annotator
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import AnnotationSettings, SubwordSettings, WindowSettings
from anaphor.corpus.downloads import fetch
from anaphor.corpus.sources import Download, Source, read_source
from anaphor.corpus.stored import write_documents
from anaphor.planning.plan import Plan
from anaphor.report.targets import load_plan
from anaphor.stages.annotate import annotate_shard
from anaphor.stages.encode import encode_split, learn_subwords
from anaphor.stages.mentions import write_mentions
from anaphor.stages.tokenize import tokenize_side

_FILES = 16  # of Europarl's sitting days: enough words to learn 32,000 merges from

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Text:
    """A split of an experiment's first corpus. Its files are made when they are asked for."""

    plan: Plan
    split: str = "train"
    files: int | None = _FILES  # how many of the training set's; None is all

    @classmethod
    def europarl(cls) -> Text:
        """Return the first sitting days of the `europarl` experiment."""
        return cls(load_plan({"experiment": "europarl", "corpora": (), "systems": ()}))

    @property
    def corpus(self) -> str:
        return self.plan.main_corpora[0]

    def lang(self, side: str) -> str:
        return self.plan.lang(self.corpus, side)

    def fetched(self) -> Source:
        """Download what the split lacks, and return it as a source of local files."""
        source = self._source(self.split)
        paths = [Path(self.plan.files.located(file)).absolute() for file in source.files]
        for file, path in zip(source.files, paths, strict=True):
            if isinstance(file, Download):
                fetch(file, path, self.plan.machine.mirror_folder)
        return replace(source, files=tuple(map(str, paths)))

    def documents(self) -> str:
        """Fetch and read the split."""

        def read(output: str) -> None:
            source = self.fetched()
            paths = [*map(str, source.files)]
            write_documents(output, read_source(source, paths, self.lang("src"), self.lang("tgt")))

        return self._cached("documents.jsonl", read)

    def subwords(self, merges: int) -> str:
        """Learn subwords from the training split."""
        train = replace(self, split="train")
        given = train._tokens("src"), train._tokens("tgt"), SubwordSettings(merges)
        return train._cached(f"{merges}/subwords.json", partial(learn_subwords, *given))

    def arrays(self, merges: int) -> str:
        """Encode the split in subwords."""
        given = self._tokens("src"), self._tokens("tgt"), self.subwords(merges)
        return self._cached(f"{merges}/text", partial(encode_split, *given, self.split))

    def mentions(self, merges: int, size: int) -> str:
        """Find the default annotator's mentions in windows of `size` sentences."""
        tokens, window, limits = self._tokens("src"), WindowSettings(size), AnnotationSettings()

        def annotate(output: str) -> None:
            annotator = load_annotator(limits.annotator, self.lang("src"), None, "cpu")
            annotate_shard(annotator, tokens, 0, 1, window, limits.scope, output)

        shards = [self._cached(f"clusters.{size}.jsonl", annotate)]
        given = tokens, shards, self.subwords(merges), window, limits
        return self._cached(f"{merges}/mentions.{size}", partial(write_mentions, *given, False))

    def _tokens(self, side: str) -> str:
        given = self.documents(), side, self.lang(side), self.plan.tokenizer(self.corpus, side)
        return self._cached(f"{side}.tokens.jsonl", partial(tokenize_side, *given))

    def _source(self, split: str) -> Source:
        source = self.plan.source(self.corpus, split)
        if source is None:
            cure = "Choose an experiment on real data"
            raise AnaphorError(f"'{self.corpus}' has no raw files", cure)
        return replace(source, files=source.files[: self.files]) if split == "train" else source

    def _cached(self, name: str, write: Callable[[str], None]) -> str:
        origin = hashlib.sha256(repr(self._source("train")).encode()).hexdigest()[:8]
        folder = self.plan.machine.cache.expanduser() / "bench" / f"{self.corpus}-{origin}"
        path = folder / name if self.split == "train" else folder / self.split / name
        if not path.exists():
            log.info("preparing %s", path)
            write(str(path))
        return str(path)
