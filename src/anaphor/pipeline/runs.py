"""A run is a value: a corpus, a system, and the settings that differ from the experiment's."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from anaphor.core.errors import AnaphorError
from anaphor.systems import SYSTEMS
from anaphor.systems.system import System

WARM_START = "warm-start"

# The other sections shape the prepared data, which all runs on a corpus share.
_CHANGEABLE = re.compile(r"seed|(model|coreference|training)\.\w+")
_READ_BY_WARM_START = ("seed", "model")


@dataclass(frozen=True)
class Run:
    """Its name is its folder's: `trans-coref`, or `trans-coref+coreference.alpha=2+seed=3`."""

    corpus: str
    system: str
    changes: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, corpus: str, name: str) -> Run:
        system, *parts = name.split("+")
        changes = {}
        for part in parts:
            key, _, value = part.partition("=")
            if not value or not _CHANGEABLE.fullmatch(key):
                raise AnaphorError(
                    f"a run cannot change '{part}'",
                    "Write +seed=N, or +section.key=value for model, coreference or training",
                )
            changes[key] = value
        return cls(corpus, system, tuple(sorted(changes.items())))

    @property
    def name(self) -> str:
        return "+".join([self.system, *map("=".join, self.changes)])

    @property
    def label(self) -> str:
        changes = ", ".join(map("=".join, self.changes))
        return f"{self.entry.label} ({changes})" if changes else self.entry.label

    @property
    def entry(self) -> System:
        return SYSTEMS[self.system_id]

    @property
    def system_id(self) -> str:
        return "base-sent" if self.system == WARM_START else self.system

    @property
    def changed_sections(self) -> dict[str, Any]:
        sections: dict[str, Any] = {}
        for path, value in self.changes:
            section, _, key = path.partition(".")
            sections[section] = {**sections.get(section, {}), key: value} if key else value
        return sections

    @property
    def trained(self) -> Run:
        """The run whose weights this one uses."""
        return replace(self, system=self.entry.reranks or self.system)

    @property
    def warm_start(self) -> Run:
        """The sentence model that this run starts from, if its experiment has one."""
        kept = (each for each in self.changes if each[0].partition(".")[0] in _READ_BY_WARM_START)
        return Run(self.corpus, WARM_START, tuple(kept))
