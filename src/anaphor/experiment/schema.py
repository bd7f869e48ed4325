"""The schema of an experiment file. docs/experiments.md explains each key."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, WrapValidator

from anaphor.analysis.baselines import baseline_of_each
from anaphor.annotators.s2e.settings import S2ESettings
from anaphor.core.errors import AnaphorError
from anaphor.core.settings import (
    AlignedSettings,
    AnnotationSettings,
    BackboneSettings,
    CaseSettings,
    CoreferenceSettings,
    DecodingSettings,
    HanSettings,
    ModelSettings,
    NegativeSettings,
    SubwordSettings,
    TrainingEngine,
    TrainingSettings,
    WindowSettings,
)
from anaphor.core.validation import Schema, located, parse_typed
from anaphor.corpus.sources import Download, Source
from anaphor.engines.options import Options
from anaphor.experiment.marked_passage import GRANDMA
from anaphor.text.tokenizers.registry import default_tokenizer

SPLITS = ("train", "valid", "test")
# Those that come from a source.
READ_SPLITS = (*SPLITS, "held_out", "external", "extra_train", "extra_valid")

_ANNOTATORS_APART = ("file", "allennlp", "fastcoref")

_LANGUAGE = r"[a-z]{2,3}(?:_[A-Za-z]+)?"
_CORPUS_ID = re.compile(rf"\w[\w.-]*-({_LANGUAGE})-({_LANGUAGE})")
SUITE_NAME = "[a-z0-9-]+"
OUTPUT = "output."  # and its name: a row that is a file of translations
ENGINE = "engine."  # and its name: a row that is a model under `engines`
OUTPUT_NAME = r"[\w.-]+"


def language_pair(corpus: str) -> tuple[str, str]:
    """Return the source and the target language that a corpus's id ends in."""
    if not (match := _CORPUS_ID.fullmatch(corpus)):
        raise AnaphorError(
            f"the corpus id '{corpus}' is not a name followed by two language codes",
            "Write it like 'news-en-de', or with a region 'news-en-pt_BR'",
        )
    return match[1], match[2]


class FairseqStart(Schema):
    """A checkpoint of fairseq that the models start from."""

    checkpoint: str
    src_dictionary: str
    tgt_dictionary: str


class Settings(Schema):
    """What an experiment sets for all its corpora, and each corpus may change."""

    seed: NonNegativeInt = 1
    engine: TrainingEngine = "native"
    sample: PositiveFloat | None = None
    tokenizers: dict[str, str] = Field(default_factory=dict)
    backbone: BackboneSettings | None = None
    subwords: SubwordSettings = SubwordSettings()
    window: WindowSettings = WindowSettings()
    annotation: AnnotationSettings = AnnotationSettings()
    model: ModelSettings = ModelSettings()
    coreference: CoreferenceSettings = CoreferenceSettings()
    negatives: NegativeSettings = NegativeSettings()
    cases: CaseSettings = CaseSettings()
    aligned: AlignedSettings = AlignedSettings()
    han: HanSettings = HanSettings()
    fairseq_start: FairseqStart | None = None
    warm_start: TrainingSettings | None = None
    training: TrainingSettings = TrainingSettings()
    second_stage: TrainingSettings | None = None
    decoding: DecodingSettings = DecodingSettings()

    def tokenizer(self, lang: str) -> str:
        """Name a language's tokenizer."""
        return self.tokenizers.get(lang) or default_tokenizer(lang)

    @property
    def named_parts(self) -> tuple[str, ...]:
        """The tokenizers and the annotator, which a model folder made here may name in turn."""
        return (*self.tokenizers.values(), self.annotation.annotator)

    @property
    def translates_by_folder(self) -> bool:
        """Whether its runs are on a backbone, and all can translate with their model folders.
        These annotators cannot run beside a model, which a reranked run would need."""
        return bool(self.backbone) and self.annotation.annotator not in _ANNOTATORS_APART

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        """Return these settings with some keys of some sections replaced."""
        values = self.model_dump(include=set(Settings.model_fields))
        for name, change in changes.items():
            before = values.get(name) or (values["training"] if name == "second_stage" else None)
            both_sections = isinstance(change, dict) and isinstance(before, dict)
            values[name] = {**(before or {}), **change} if both_sections else change
        return parse_typed(Settings, values)


class Synthetic(Schema):
    """How many documents to generate for each split, and how many contrastive examples."""

    seed: NonNegativeInt = 1
    train: PositiveInt
    valid: PositiveInt
    test: PositiveInt
    held_out: PositiveInt = 100
    pronouns: PositiveInt


class Suite(Schema):
    """A contrastive suite, or a seeded `sample` of its examples."""

    files: tuple[str | Download, ...] = Field(min_length=1)
    sample: PositiveInt | None = None


class Expected(Schema):
    """The size of a training set that has not been read yet, for estimating GPU hours."""

    sentences: PositiveInt
    length: PositiveFloat = 20


class Corpus(Schema):
    """A corpus's sources, and the `settings` in which it differs from the experiment."""

    train: Source | None = None
    valid: Source | None = None
    test: Source | None = None
    held_out: Source | None = None
    external: Source | None = None
    extra_train: Source | None = None
    extra_valid: Source | None = None
    suites: dict[str, Suite] = Field(default_factory=dict)
    outputs: dict[str, str | Download] = Field(default_factory=dict)  # translations of `test`
    synthetic: Synthetic | None = None
    expected: Expected | None = None
    settings: dict[str, Any] = Field(default_factory=dict)

    @property
    def can_train(self) -> bool:
        return bool(self.train or self.synthetic)

    @property
    def sources(self) -> dict[str, Source]:
        """Those of the splits that it reads, and does not generate."""
        return {split: source for split in READ_SPLITS if (source := getattr(self, split))}

    @property
    def files(self) -> dict[str, tuple[str | Download, ...]]:
        """Those of each split, output and suite that it reads."""
        return {
            **{split: source.files for split, source in self.sources.items()},
            **{OUTPUT + name: (file,) for name, file in self.outputs.items()},
            **{suite_split(name): suite.files for name, suite in self.suites.items()},
        }


class TargetSettings(Schema):
    """Which corpora a table or figure covers, and which values it sweeps."""

    corpora: tuple[str, ...] = ()
    values: tuple[int | float, ...] = ()


class OwnTable(Schema):
    """A table like Table 3. By default it has the experiment's metrics, and tests each row against
    the first. With `changes` it counts the cases that rows fixed and broke, and has a figure."""

    rows: tuple[str, ...] = Field(min_length=1)
    metrics: tuple[str, ...] = ()
    baseline: str | dict[str, str] | None = None
    title: str | None = None
    changes: bool = False

    @property
    def baselines(self) -> dict[str, str]:
        """That of each row. One that is tested against no other is its own."""
        return {row: row for row in self.rows} | baseline_of_each(self.rows, self.baseline)


class HeatMaps(Schema):
    """What Figures 1 and 2 show."""

    corpus: str | None = None
    passage: tuple[str, ...] = GRANDMA


class S2ETraining(Schema):
    """CoNLL files or folders. With `splits`, only the documents that its sections list."""

    train: tuple[str | Download, ...] = Field(min_length=1)
    valid: tuple[str | Download, ...] = Field(min_length=1)
    splits: str | None = None
    settings: S2ESettings = S2ESettings()


class Experiment(Settings):
    """A whole experiment file."""

    as_published: bool = False
    seeds: tuple[NonNegativeInt, ...] = ()
    head_seeds: tuple[NonNegativeInt, ...] = ()
    corpora: dict[str, Corpus] = Field(min_length=1)
    main_corpora: tuple[str, ...] = ()
    systems: tuple[str, ...] = Field(
        ("base-sent", "base-doc", "trans-c-embedding", "trans-coref", "trans-coref-rr"),
        min_length=1,
    )
    engines: dict[str, Annotated[Options, WrapValidator(located)]] = Field(default_factory=dict)
    metrics: tuple[str, ...] = Field(("bleu", "chrf"), min_length=1)
    metric_models: dict[str, str | None] = Field(default_factory=dict)
    word_lists: dict[str, str] = Field(default_factory=dict)  # by language
    significance: Literal["paper", "documents"] = "documents"
    targets: dict[str, TargetSettings] = Field(default_factory=dict)
    tables: dict[str, OwnTable | str] = Field(default_factory=dict)  # or the address of a Target
    heat_maps: HeatMaps = HeatMaps()
    s2e: S2ETraining | None = None

    @property
    def declared_tables(self) -> dict[str, OwnTable]:
        """The tables that the file describes by their rows, and not by an address."""
        return {name: table for name, table in self.tables.items() if isinstance(table, OwnTable)}

    def engine_settings(self, row: str) -> Options | None:
        """Return the entry under `engines` that a row such as `engine.qwen` names."""
        return self.engines.get(row.removeprefix(ENGINE)) if row.startswith(ENGINE) else None

    @property
    def all_rows(self) -> set[str]:
        """The rows of Table 3 and of the declared tables."""
        return {*self.systems}.union(*(table.rows for table in self.declared_tables.values()))

    @property
    def all_metrics(self) -> set[str]:
        """The metrics of Table 3 and of the declared tables."""
        return {*self.metrics}.union(*(table.metrics for table in self.declared_tables.values()))


def suite_split(suite: str = "{suite}") -> str:
    """A contrastive suite is prepared as one more split, of candidates."""
    return f"suite-{suite}"
