"""What must hold between the parts of an experiment. Checked before any job starts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product

from anaphor.analysis.baselines import baseline_of_each
from anaphor.annotators import check_annotator
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.validation import SettingError, under
from anaphor.corpus.synthetic import LANGUAGES
from anaphor.evaluation import METRICS
from anaphor.experiment.marked_passage import read_marks
from anaphor.experiment.run_name import Run
from anaphor.experiment.run_resolver import RunResolver
from anaphor.experiment.schema import (
    ENGINE,
    OUTPUT,
    OUTPUT_NAME,
    SPLITS,
    SUITE_NAME,
    Corpus,
    Experiment,
    Settings,
    language_pair,
)
from anaphor.text.agreement import bundled_table
from anaphor.text.tokenizers import TOKENIZERS


def check_experiment(experiment: Experiment) -> dict[str, Settings]:
    """Return the settings of each corpus."""
    with under("main_corpora"):
        check_corpus_ids(experiment.main_corpora, experiment)
    with under("heat_maps"):
        check_corpus_ids(filter(None, [experiment.heat_maps.corpus]), experiment)
        read_marks(experiment.heat_maps.passage)
    with under("metrics"):
        for metric in experiment.metrics:
            METRICS[metric]
    for metric in experiment.metric_models:
        with under("metric_models", metric):
            METRICS[metric]
    for name in experiment.engines:
        if not re.fullmatch(OUTPUT_NAME, name):
            raise SettingError.at(
                ["engines", name], "this is no name", "Use letters, digits and . _ -"
            )
    of_corpus = {}
    for name, corpus in experiment.corpora.items():
        with under("corpora", name):
            _check_sources(name, corpus)
        with under("corpora", name, "settings"):
            of_corpus[name] = settings = experiment.changed(corpus.settings)
        with under("corpora", name):
            _check_settings(settings)
    languages = {lang for name in experiment.corpora for lang in language_pair(name)}
    for key in ("tokenizers", "word_lists"):
        for lang in getattr(experiment, key).keys() - languages:
            raise SettingError.at([key, lang], "no corpus has it", suggest(lang, languages))
    main = experiment.main_corpora or experiment.corpora
    for name, (number, row) in product(main, enumerate(experiment.systems)):
        with under("systems", number):
            _check_row(Run.parse(name, row), of_corpus[name], experiment)
    for name, table in product(main, experiment.tables):
        with under("tables", table):
            _check_table(table, name, of_corpus[name], experiment)
    return of_corpus


def check_corpus_ids(names: Iterable[str], experiment: Experiment) -> None:
    for name in names:
        if name not in experiment.corpora:
            raise AnaphorError(f"unknown corpus '{name}'", suggest(name, experiment.corpora))


def check_system_names(names: Iterable[str], experiment: Experiment) -> None:
    for name in names:
        if name not in experiment.systems:
            cure = suggest(name, experiment.systems)
            raise AnaphorError(f"the experiment lists no system '{name}'", cure)


def _check_table(name: str, corpus: str, settings: Settings, experiment: Experiment) -> None:
    if not re.fullmatch("table-[a-z0-9-]+", name):
        raise AnaphorError("this cannot name a table", "Write table- and then a-z, 0-9 and hyphens")
    if table := experiment.declared_tables.get(name):
        for row in table.rows:
            _check_row(Run.parse(corpus, row), settings, experiment)
        for metric in table.metrics:
            METRICS[metric]
        named = table.baseline.values() if isinstance(table.baseline, dict) else [table.baseline]
        for baseline in filter(None, named):
            if baseline not in table.rows:
                cure = suggest(baseline, table.rows)
                raise AnaphorError(f"the baseline '{baseline}' is none of its rows", cure)
        baseline_of_each(table.rows, table.baseline)


def _check_row(run: Run, settings: Settings, experiment: Experiment) -> None:
    check_run(run, settings)
    outputs = [OUTPUT + name for each in experiment.corpora.values() for name in each.outputs]
    if run.is_output and run.system not in outputs:
        cure = suggest(run.system, outputs) if outputs else "List it under a corpus's `outputs`"
        raise AnaphorError(f"no corpus has '{run.system}'", cure)
    if run.system.startswith(ENGINE) and not experiment.engine_settings(run.system):
        cure = "Describe it under `engines`"
        raise AnaphorError(f"the experiment has no '{run.system}'", cure)
    if not (run.engine or experiment.corpora[run.corpus].can_train):
        raise AnaphorError(
            f"'{run.corpus}' has only a test set, and '{run.system}' needs more",
            "Give all of train, valid and test, or list only outputs and engines",
        )
    if run.entry.needs_clusters:
        check_annotation(run.corpus, settings, experiment)
    if run.entry.needs_negatives and not settings.negatives.table:
        bundled_table(*language_pair(run.corpus))


def check_run(run: Run, of_corpus: Settings) -> None:
    settings, runs = run.settings(of_corpus), RunResolver({run.corpus: of_corpus})
    _check_settings(settings)
    if (recipe := runs.row(runs.plainest(run)).recipe) is None:
        return
    recipe.check_offsets(settings.decoding.offsets)
    if recipe.negatives and (recipe.sample or recipe.prune):
        raise AnaphorError(
            "negatives are made from all of the training set and all of its mentions",
            "Remove `sample` and annotation.prune for this system",
        )


def _check_sources(name: str, corpus: Corpus) -> None:
    src, tgt = language_pair(name)
    given = [split for split in SPLITS if getattr(corpus, split)]
    if given not in ([[]] if corpus.synthetic else [[*SPLITS], ["test"]]):
        raise AnaphorError(
            "the corpus needs one source for each split",
            "Give all of train, valid and test, or else only synthetic",
        )
    for suite in corpus.suites:
        if not re.fullmatch(SUITE_NAME, suite):
            raise AnaphorError(f"'{suite}' cannot name a suite", "Use a-z, 0-9 and hyphens")
    for output in corpus.outputs:
        if not re.fullmatch(OUTPUT_NAME, output):
            raise AnaphorError(f"'{output}' cannot name an output", "Use letters, digits and . _ -")
    if corpus.synthetic and not any({src, tgt} == {"en", other} for other in LANGUAGES):
        raise AnaphorError(
            f"there is no synthetic corpus from '{src}' into '{tgt}'",
            f"Translate between en and one of: {', '.join(LANGUAGES)}",
        )


def _check_settings(settings: Settings) -> None:
    for tokenizer in settings.tokenizers.values():
        TOKENIZERS.check(tokenizer)
    if settings.backbone:
        _check_backbone(settings)
    elif settings.model.tie_embeddings == "all" and not settings.subwords.joint:
        raise AnaphorError(
            "the two sides have separate subwords, so they cannot share embeddings",
            "Set subwords.joint to true, or model.tie_embeddings to decoder",
        )


def _check_backbone(settings: Settings) -> None:
    if settings.fairseq_start:
        raise AnaphorError(
            "a pretrained backbone starts from its own weights",
            "Remove `backbone`, or else `fairseq_start`",
        )
    if settings.subwords.casing != "keep":
        raise AnaphorError(
            "a pretrained backbone has its own subwords, which keep the case",
            "Remove subwords.casing",
        )


def check_annotation(corpus: str, settings: Settings, experiment: Experiment) -> None:
    annotation = settings.annotation
    trained_here = annotation.annotator == "s2e" and experiment.s2e and not annotation.path
    if not trained_here:
        check_annotator(annotation.annotator, language_pair(corpus)[0], annotation.path)
    if annotation.annotator == "file" and annotation.scope != "document":
        raise AnaphorError(
            "the annotator 'file' has clusters for whole documents, not for windows",
            "Set annotation.scope to document",
        )
