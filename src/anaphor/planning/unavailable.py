"""Why a cell of a table is n/a, as far as that is known before any job has run."""

from __future__ import annotations

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.evaluation import METRICS, SUITE_OF_METRIC
from anaphor.experiment.checks import (
    check_annotation,
)
from anaphor.experiment.runs import Run
from anaphor.experiment.schema import READ_SPLITS, language_pair, suite_split
from anaphor.planning.input_files import Inputs
from anaphor.systems.recipe import why_unsuited


class Gaps(Inputs):
    """Each method returns the reason, or None if there is no gap."""

    def why_no_clusters(self, corpus: str) -> str | None:
        try:
            check_annotation(corpus, self.settings(corpus), self.experiment)
        except AnaphorError as error:
            return error.cause
        return None

    def why_no_run(self, corpus: str, system: str) -> str | None:
        entry = Run.parse(corpus, system).entry
        if reason := why_unsuited(entry, self.settings(corpus).backbone is not None):
            return reason
        if entry.needs_negatives:
            try:
                self.agreement_table(corpus)
            except AnaphorError as error:
                return error.cause
        return self.why_no_clusters(corpus) if entry.needs_clusters else None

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
            generated = own.synthetic and hasattr(own.synthetic, split)
            return None if generated else f"the corpus has no '{split}' source"
        if split in map(suite_split, self.suites(corpus)):
            return None
        if own.synthetic and pair[0] == "en":
            return 'this language translates "it" in one way only'
        return f"the corpus has no suite '{split.removeprefix(suite_split(''))}'"
