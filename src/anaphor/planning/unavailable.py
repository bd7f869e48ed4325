"""Why a cell of a table is n/a, as far as that is known before any job has run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language
from anaphor.corpus.sources import Source, open_source
from anaphor.evaluation import METRICS
from anaphor.experiment.checks import check_annotation, check_needs
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import READ_SPLITS, Experiment, Settings, language_pair, suite_split
from anaphor.planning.input_files import InputFiles
from anaphor.systems.recipe import why_unsuited


class Unavailable:
    """Each method returns the reason why a thing cannot be had, or None if it can."""

    def __init__(
        self, experiment: Experiment, settings: Mapping[str, Settings], files: InputFiles
    ) -> None:
        self._experiment, self._settings, self._files = experiment, settings, files

    def clusters(self, corpus: str) -> str | None:
        """Why the corpus's source cannot be annotated."""
        return _refusal(check_annotation, corpus, self._settings[corpus], self._experiment)

    def run(self, corpus: str, system: str) -> str | None:
        """Why a system can have no row on this corpus."""
        run = Run.parse(corpus, system)
        if run.is_output and not self._files.source_files(corpus, run.system):
            return f"the corpus has no '{run.system}'"
        if run.engine:
            return None
        if not self._experiment.corpora[corpus].can_train:
            return "the corpus has only a test set"
        settings = self._settings[corpus]
        unsuited = why_unsuited(run.entry, settings.backbone is not None)
        return unsuited or _refusal(check_needs, run, settings, self._experiment)

    def metric(self, corpus: str, metric: str) -> str | None:
        """Why a metric cannot judge this corpus."""
        entry = METRICS[metric]
        if entry.suite:
            return self.split(corpus, suite_split(entry.suite))
        if entry.why_not and (reason := entry.why_not(*language_pair(corpus))):
            return reason
        if self._experiment.metric_models.get(metric, "its own") is None:
            return f"it needs a pretrained model, and metric_models.{metric} names none"
        return None

    def future(self, corpus: str, split: str) -> str | None:
        """Why a model that reads ahead would find nothing there, in training or on this split."""
        if any(self._format(corpus, name) == "groups" for name in ("train", split)):
            return "ready-made groups end on the scored sentence, so there is no next one"
        return None

    def split(self, corpus: str, split: str) -> str | None:
        """Why the corpus has no such split or suite."""
        described, pair = self._experiment.corpora[corpus], language_pair(corpus)
        if split == "cataphora":
            if "en" not in map(base_language, pair):
                return "the cataphora suite is found on the English side, and there is none"
            return self.split(corpus, "held_out")
        if split in described.files:
            absent = self._files.absent_files(corpus, split)
            return f"there is no file '{absent[0]}'" if absent else None
        if split in READ_SPLITS:
            generated = described.synthetic and hasattr(described.synthetic, split)
            return None if generated else f"the corpus has no '{split}' source"
        if split in map(suite_split, self._files.suites(corpus)):
            return None
        if described.synthetic and pair[0] == "en":
            return 'this language translates "it" in one way only'
        return f"the corpus has no suite '{split.removeprefix(suite_split(''))}'"

    def _format(self, corpus: str, split: str) -> str | None:
        """The stated format, or else the one that files on this machine turn out to have."""
        source = self._experiment.corpora[corpus].sources.get(split)
        if source is None or source.format:
            return source.format if source else None
        files = tuple(str(Path(file).resolve()) for file in self._files.source_files(corpus, split))
        return _detected_format(replace(source, max_sentences=None), files, *language_pair(corpus))


def _refusal(check: Callable[..., None], *arguments: object) -> str | None:
    try:
        check(*arguments)
    except AnaphorError as error:
        return error.cause
    return None


@cache
def _detected_format(source: Source, files: tuple[str, ...], src: str, tgt: str) -> str | None:
    try:
        with open_source(source, files, src, tgt) as (name, _):
            return name
    except AnaphorError:  # the job that reads them will say what is wrong
        return None
