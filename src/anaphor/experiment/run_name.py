"""A run is a value: a corpus, a system, and the settings that differ from the experiment's."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.core.registry import Registry
from anaphor.engines.engine import Engine, defines
from anaphor.experiment.schema import ENGINE, OUTPUT, Settings
from anaphor.systems.recipe import Recipe
from anaphor.systems.registry import SYSTEMS
from anaphor.systems.system import System

WARM_START = "warm-start"

_OWN_ROWS: Registry[System | type[Engine]] = Registry("system", {}, System, Engine)

# The other keys shape the subwords and the clusters, which all runs on a corpus share.
_KEYS = (
    "seed",
    "engine",
    "sample",
    "annotation.prune",
    "backbone.tuning",
    "backbone.rank",
    "negatives.weight",
    "negatives.share",
    "cases.weight",
    "cases.repeat",
)
_SECTIONS = (
    "window",
    "model",
    "coreference",
    "aligned",
    "han",
    "training",
    "second_stage",
    "decoding",
)
_CHANGEABLE = re.compile(rf"{'|'.join(map(re.escape, _KEYS))}|({'|'.join(_SECTIONS)})\.\w+")


@dataclass(frozen=True)
class Row:
    """What makes a run's scores, as far as that is known before anything is opened."""

    label: str
    engine: str
    environment: str = "core"
    scores: bool = True  # given translations, as a contrastive suite needs
    recipe: Recipe | None = None  # only a model of anaphor's own has one


@dataclass(frozen=True)
class Run:
    """Its name is its folder's: `trans-coref`, or `trans-coref+coreference.alpha=2+seed=3`."""

    corpus: str
    system: str
    changes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, corpus: str, name: str) -> Run:
        """Return the run that a name such as `base-doc+window.size=2` stands for."""
        system, *parts = name.split("+")
        changes = {}
        for part in parts:
            key, _, value = part.partition("=")
            if not value or not _CHANGEABLE.fullmatch(key):
                raise AnaphorError(
                    f"a run cannot change '{part}'",
                    f"Write +key=value for {', '.join(_KEYS)}, or a key of {', '.join(_SECTIONS)}",
                )
            changes[key] = _spelling(_number(value))
        return cls(corpus, system, tuple(sorted(changes.items())))

    def changed(self, changes: Mapping[str, object]) -> Run:
        """Return this run with further changes, each keyed as `section.key`."""
        parts = (f"{key}={_spelling(value)}" for key, value in changes.items())
        return Run.parse(self.corpus, "+".join([self.name, *parts]))

    @property
    def name(self) -> str:
        return "+".join([self.system, *map("=".join, self.changes)])

    @property
    def label(self) -> str:
        """The run as a table shows it."""
        changes = ", ".join(map("=".join, self.changes))
        return f"{self.entry.label} ({changes})" if changes else self.entry.label

    @property
    def entry(self) -> System:
        """Of a row that an engine brings, anaphor trains nothing."""
        if engine := self.engine:
            return System(engine.label, start="zero-shot")
        return SYSTEMS[self.system_id]

    @property
    def engine(self) -> Row | None:
        """What makes this row, if it is no model of the experiment's own."""
        if self.system.startswith((OUTPUT, ENGINE)):
            engine = "outside" if self.is_output else self.system
            return Row(self.system.partition(".")[2], engine, scores=not self.is_output)
        part = _OWN_ROWS[self.system] if ":" in self.system else None
        if not isinstance(part, type):
            return None
        return Row(
            part.label or part.__name__, self.system, part.environment, defines(part, "score")
        )

    @property
    def is_output(self) -> bool:
        return self.system.startswith(OUTPUT)

    @property
    def system_id(self) -> str:
        """Its name in the list of systems."""
        return "base-sent" if self.system == WARM_START else self.system

    @property
    def decoded(self) -> Run:
        """The run whose β this one uses, and unless it rescores the beam, whose N-best lists."""
        kept = (change for change in self.changes if change[0] != "decoding.rescore_every")
        return Run(self.corpus, self.entry.reranks or self.system, tuple(kept))

    @property
    def searched(self) -> Run:
        """The run whose N-best lists this one uses."""
        return self if self.entry.rescores else self.decoded

    @property
    def trained(self) -> Run:
        """The run whose weights this one uses."""
        kept = (change for change in self.changes if not change[0].startswith("decoding."))
        return replace(self.decoded, changes=tuple(kept))

    def settings(self, of_corpus: Settings) -> Settings:
        """Return the corpus's settings with this run's changes."""
        sections: dict[str, Any] = {}
        for path, text in self.changes:
            section, _, key = path.partition(".")
            value = text if key != "offsets" else [] if text == "none" else text.split(",")
            sections[section] = {**sections.get(section, {}), key: value} if key else value
        if "backbone" in sections and of_corpus.backbone is None:
            raise AnaphorError("there is no backbone to tune", "Name one under `backbone`")
        window = sections.get("window", {})
        if window.get("size", "").isdecimal():  # a stride shrinks with its window
            window.setdefault("stride", max(1, min(of_corpus.window.stride, int(window["size"]))))
        return of_corpus.changed(sections)


def _number(text: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _spelling(value: object) -> str:
    """One spelling for each value, so that equal runs share a folder."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, sorted(value))) or "none"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
