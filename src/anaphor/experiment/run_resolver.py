"""An experiment's runs: what each reads and can give, where it starts, and when two are one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import DecodingSettings
from anaphor.engines.toolkits import TOOLKITS
from anaphor.experiment.recipes import recipe_of
from anaphor.experiment.run_name import WARM_START, Row, Run
from anaphor.experiment.schema import Settings
from anaphor.systems.recipe import Recipe


class RunResolver:
    """Gives runs their meaning, from each corpus's settings and the experiment's `systems`."""

    def __init__(self, of_corpus: Mapping[str, Settings], listed: Sequence[str] = ()) -> None:
        self._listed = listed
        # Building a DAG asks about each run hundreds of times.
        self._settings_of = cache(lambda run: run.settings(of_corpus[run.corpus]))
        self.plainest = cache(self._plainest)

    def named(self, corpus: str, name: str, changes: Mapping[str, object] | None = None) -> Run:
        """Return a run without the changes that change nothing, so equal models are one."""
        return self.plainest(Run.parse(corpus, name).changed(changes or {}))

    def listed(self, corpus: str) -> list[Run]:
        """The rows of Table 3."""
        return list(dict.fromkeys(self.named(corpus, name) for name in self._listed))

    def row(self, run: Run) -> Row:
        """Return what makes a run's scores, be it a trained model, an engine or a file."""
        if outside := run.engine:
            return outside
        recipe = self.recipe(run)
        return Row(run.label, recipe.engine, TOOLKITS[recipe.engine].environment, recipe=recipe)

    def recipe(self, run: Run) -> Recipe:
        """Return all that decides a run's weights."""
        if run.engine:
            raise AnaphorError(
                f"'{run.system}' is an engine, and has none of the experiment's settings",
                "Name it with no +key=value, and ask only for its translations and scores",
            )
        return recipe_of(run.trained, self._settings_of(run))

    def decoding(self, run: Run) -> DecodingSettings:
        """Return a run's decoding settings, with those that it does not read left blank."""
        settings, recipe = self._settings_of(run).decoding, self.recipe(run)
        forces = run.entry.translates_context and recipe.window.back > 0
        return replace(
            settings,
            offsets=settings.offsets if run.entry.offsets else None,
            mode=settings.mode if forces else "window",
            max_tokens=settings.max_tokens if recipe.window.size > 1 else None,
            rescore_every=settings.rescore_every if run.entry.rescores else None,
        )

    def folder_options(self, run: Run) -> dict[str, object]:
        """Return the `Options` with which a run's model folder translates as that run."""
        trust = run.system, *self._settings_of(run).named_parts
        return {"rerank": bool(run.entry.reranks), "rescore": run.entry.rescores, "trust": trust}

    def start(self, run: Run) -> Run | None:
        """Return the run whose weights this one starts from."""
        if not run.entry.trains:
            return None
        if translator := self.translator(run.trained):
            return translator
        warm = self._settings_of(run).warm_start is not None
        if run.entry.start == "second-stage" or (run.entry.start == "trained" and not warm):
            return self.plainest(replace(run.trained, system="base-sent"))
        if warm and run.system != WARM_START:
            return self.plainest(replace(run.trained, system=WARM_START))
        return None

    def translator(self, run: Run) -> Run | None:
        """Return the run whose lists and scores a head on a frozen translator reads."""
        system = self.recipe(run).frozen_translator if run.entry.aligned else None
        return self.plainest(replace(run, system=system)) if system else None

    def _plainest(self, run: Run) -> Run:
        """Return the same run without the changes that change nothing."""
        if run.engine and not run.changes:
            return run
        identity = self._identity(run)
        for change in run.changes:
            without = replace(run, changes=tuple(other for other in run.changes if other != change))
            with suppress(AnaphorError):  # the other changes may make no sense without this one
                if self._identity(without) == identity:
                    return self.plainest(without)
        return run

    def _identity(self, run: Run) -> tuple[object, ...]:
        recipe, decoding = self.recipe(run), self.decoding(run)
        self._check_engine(run, recipe, decoding)
        offsets = recipe.offsets if decoding.offsets is None else decoding.offsets
        return recipe, replace(decoding, offsets=tuple(sorted({*offsets}))), self.start(run)

    def _check_engine(self, run: Run, recipe: Recipe, decoding: DecodingSettings) -> None:
        uses = {
            "backbone": recipe.backbone,
            "window.sentence_aware": recipe.window.sentence_aware,
            "aligned.translator": self._settings_of(run).aligned.translator == run.system,
            "training.context_discount": recipe.training.context_discount is not None,
            "training.coword_dropout": recipe.training.coword_dropout,
            "cases": recipe.cases,
            "decoding.mode: prefix": decoding.mode == "prefix",
            "trans-coref-beam": run.entry.rescores,
        }
        for feature in filter(uses.__getitem__, TOOLKITS[recipe.engine].lacks):
            raise AnaphorError(
                f"the {recipe.engine} engine does not have `{feature}`, which '{run.name}' uses",
                "Remove it, or use `engine: native`",
            )
