"""Which model a run starts from, and when two runs are the same one."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.runs import WARM_START, Run
from anaphor.experiment.schema import Settings
from anaphor.systems.recipe import Recipe


class Lineage:
    def __init__(self, of_corpus: Mapping[str, Settings]) -> None:
        self._of_corpus = of_corpus
        # Building a DAG asks about each run hundreds of times.
        self._settings: dict[Run, Settings] = {}
        self._plainest: dict[Run, Run] = {}

    def recipe(self, run: Run) -> Recipe:
        return recipe_of(run.trained, self._settings_of(run))

    def decoding(self, run: Run) -> DecodingSettings:
        settings, recipe = self._settings_of(run).decoding, self.recipe(run)
        forces = run.entry.translates_context and recipe.window.back > 0
        is_native_only = run.entry.rescores or (forces and settings.mode == "prefix")
        if is_native_only and recipe.engine == "fairseq":
            raise AnaphorError(
                f"fairseq cannot decode '{run.name}': it neither forces prefixes nor rescores",
                "Use `engine: native`, or do without `decoding.mode: prefix` and trans-coref-beam",
            )
        return replace(
            settings,
            offsets=settings.offsets if run.entry.offsets else None,
            mode=settings.mode if forces else "window",
            max_tokens=settings.max_tokens if recipe.window.size > 1 else None,
            rescore_every=settings.rescore_every if run.entry.rescores else None,
        )

    def start(self, run: Run) -> Run | None:
        if not run.entry.trains:
            return None
        if translator := self.recipe(run).frozen_translator:
            return self.plainest(replace(run.trained, system=translator))
        warm = self._settings_of(run).warm_start is not None
        if run.entry.second_stage or (run.entry.fine_tunes and not warm):
            return self.plainest(replace(run.trained, system="base-sent"))
        if warm and run.system != WARM_START:
            return self.plainest(replace(run.trained, system=WARM_START))
        return None

    def translator(self, run: Run) -> Run | None:
        """Return the run whose lists and scores a head on a frozen translator reads."""
        system = self.recipe(run).frozen_translator
        return self.plainest(replace(run, system=system)) if system else None

    def plainest(self, run: Run) -> Run:
        """Return the same run without the changes that change nothing."""
        if run not in self._plainest:
            self._plainest[run] = self._simplified(run)
        return self._plainest[run]

    def _simplified(self, run: Run) -> Run:
        identity = self._identity(run)
        for change in run.changes:
            without = replace(run, changes=tuple(each for each in run.changes if each != change))
            with suppress(AnaphorError):  # the other changes may make no sense without this one
                if self._identity(without) == identity:
                    return self.plainest(without)
        return run

    def _identity(self, run: Run) -> tuple[object, ...]:
        recipe, decoding = self.recipe(run), self.decoding(run)
        offsets = recipe.offsets if decoding.offsets is None else decoding.offsets
        return recipe, replace(decoding, offsets=tuple(sorted({*offsets}))), self.start(run)

    def _settings_of(self, run: Run) -> Settings:
        if run not in self._settings:
            self._settings[run] = run.settings(self._of_corpus[run.corpus])
        return self._settings[run]
