"""A job of the workflow, as the display knows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from anaphor.core.progress import Progress

TRAINING = "training"

# Each stage's rules, and what their jobs are doing.
STAGES = {
    "check": {"check": "checking"},
    "data": {
        "download": "downloading",
        "fetch_tool": "fetching",
        "read": "reading",
        "read_suite": "reading",
        "read_output": "reading",
        "overlap": "counting overlap",
        "tokenize": "tokenizing",
        "learn_subwords": "learning subwords",
        "convert_backbone": "converting the backbone",
        "import_checkpoint": "importing the checkpoint",
        "encode": "encoding",
    },
    "coreference": {
        "annotate": "annotating",
        "locate_mentions": "locating",
        "find_pronouns": "finding pronouns",
        "cataphora_suite": "finding cataphors",
        "mark_cases": "finding cases",
        "make_negatives": "making negatives",
        "collect_phrases": "collecting phrases",
        "word_pairs": "aligning words",
    },
    TRAINING: {"train": "training", "train_s2e": "training s2e"},
    "translation": {
        "decode": "translating",
        "translate_with_engine": "translating",
        "translate_on_backbone": "translating",
        "translate_pretrained": "translating",
        "tune_beta": "choosing β",
        "pick_translations": "picking translations",
        "package": "packaging",
    },
    "evaluation": {
        "prepare_metric": "preparing",
        "score": "scoring",
        "score_with_model": "scoring",
        "contrast": "scoring the suite",
        "contrast_with_engine": "scoring the suite",
        "swap_antecedents": "swapping antecedents",
        "resolve": "resolving",
        "probe_context": "probing context",
        "probe_engine": "probing context",
    },
    "tables and figures": {"table": "writing", "figure": "drawing", "page": "writing"},
}
_UNSAID = ("corpus", "run", "back", "ahead", "shard")


@dataclass
class Job:
    """`size` is in proportion to a training's work, and 0 where nothing is known of that.

    A job is `started` by Snakemake, and has `begun` once it is out of a cluster's queue.
    """

    id: int
    rule: str
    wildcards: Mapping[str, str] = field(default_factory=dict)
    log: str = ""
    threads: int = 1
    gpus: int = 0
    after: Sequence[int] = ()
    system: str = ""
    size: float = 0.0

    started: float | None = None
    begun: float | None = None
    finished: float | None = None
    has_ended: bool = False  # well, by its own word
    has_failed: bool = False
    progress: Progress | None = None
    reported: float = 0.0  # when `progress` came
    news: str = ""
    error: str = ""
    fault: Sequence[Any] = ()  # the arguments of its AnaphorError
    logs: Sequence[str] = ()  # of its last failure, with the cluster's

    def start(self, when: float, is_queued: bool) -> None:
        """A job that has failed may be started again."""
        self.started, self.begun = when, None if is_queued else when
        self.has_ended = self.has_failed = False
        self.progress, self.news, self.error, self.fault = None, "", "", ()

    @property
    def is_running(self) -> bool:
        return self.started is not None and self.finished is None and not self.has_failed

    @property
    def outcome(self) -> str:
        """Its latest news, without the name of the run that they open with."""
        return self.news.rpartition(": ")[2]

    @property
    def stage(self) -> str:
        return next(stage for stage, rules in STAGES.items() if self.rule in rules)

    @property
    def corpus(self) -> str:
        return self.wildcards.get("corpus", "")

    @property
    def subject(self) -> str:
        """Its corpus and system, such as "ted-en-de Base Doc"."""
        return " ".join(filter(None, [self.corpus, self.system]))

    @property
    def activity(self) -> str:
        """What it does, such as "translating test"."""
        said = (value for name, value in self.wildcards.items() if name not in _UNSAID)
        return " ".join([STAGES[self.stage][self.rule], *said])

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.subject, self.activity]))
