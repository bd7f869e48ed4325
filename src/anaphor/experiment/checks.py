"""What must hold between the parts of an experiment. Checked before any job starts."""

import re
from collections.abc import Collection, Iterable
from itertools import product

from anaphor.analysis.baselines import baseline_of_each
from anaphor.annotators.loading import check_annotator
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.validation import SettingError, under
from anaphor.corpus.synthetic.language import LANGUAGES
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
from anaphor.text.tokenizers.registry import TOKENIZERS


def check_experiment(experiment: Experiment) -> dict[str, Settings]:
    """Refuse a faulty experiment, or else return the settings of each corpus."""
    with under("main_corpora"):
        check_listed("corpus", experiment.main_corpora, experiment.corpora)
    with under("heat_maps"):
        check_listed("corpus", filter(None, [experiment.heat_maps.corpus]), experiment.corpora)
        read_marks(experiment.heat_maps.passage)
    with under("metrics"):
        for metric in experiment.metrics:
            METRICS[metric]
    for metric in experiment.metric_models:
        with under("metric_models", metric):
            METRICS[metric]
    for name in experiment.engines:
        with under("engines", name):
            _check_names("an engine", [name], OUTPUT_NAME, "letters, digits and . _ -")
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


def check_listed(kind: str, names: Iterable[str], listed: Collection[str]) -> None:
    """Refuse the name of a corpus, system or row that the experiment does not list."""
    for name in names:
        if name not in listed:
            raise AnaphorError(f"unknown {kind} '{name}' in this experiment", suggest(name, listed))


def _check_names(kind: str, names: Iterable[str], pattern: str, allowed: str) -> None:
    """These names become parts of paths."""
    for name in names:
        if not re.fullmatch(pattern, name):
            raise AnaphorError(f"'{name}' cannot name {kind}", f"Use {allowed}")


def _check_table(name: str, corpus: str, settings: Settings, experiment: Experiment) -> None:
    _check_names("a table", [name], "table-[a-z0-9-]+", "table- and then a-z, 0-9 and hyphens")
    if table := experiment.declared_tables.get(name):
        for row in table.rows:
            _check_row(Run.parse(corpus, row), settings, experiment)
        for metric in table.metrics:
            METRICS[metric]
        baseline_of_each(table.rows, table.baseline)


def _check_row(run: Run, settings: Settings, experiment: Experiment) -> None:
    check_run(run, settings)
    outputs = [OUTPUT + name for corpus in experiment.corpora.values() for name in corpus.outputs]
    if run.is_output and run.system not in outputs:
        cure = suggest(run.system, outputs) if outputs else "List it under a corpus's `outputs`"
        raise AnaphorError(f"no corpus has '{run.system}'", cure)
    if run.system.startswith(ENGINE) and not experiment.engine_settings(run.system):
        raise AnaphorError(f"the experiment has no '{run.system}'", "Describe it under `engines`")
    if not (run.engine or experiment.corpora[run.corpus].can_train):
        raise AnaphorError(
            f"'{run.corpus}' has only a test set, and '{run.system}' needs more",
            "Give all of train, valid and test, or list only outputs and engines",
        )
    check_needs(run, settings, experiment)


def check_needs(run: Run, settings: Settings, experiment: Experiment) -> None:
    """Refuse a system that needs negatives or clusters which its corpus cannot give."""
    if run.entry.needs_negatives and not settings.negatives.table:
        bundled_table(*language_pair(run.corpus))
    if run.entry.needs_clusters:
        check_annotation(run.corpus, settings, experiment)


def check_run(run: Run, of_corpus: Settings) -> None:
    """Refuse a run whose changed settings do not fit its system, or each other."""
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
    _check_names("a suite", corpus.suites, SUITE_NAME, "a-z, 0-9 and hyphens")
    _check_names("an output", corpus.outputs, OUTPUT_NAME, "letters, digits and . _ -")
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
    """Refuse an annotator that cannot give this corpus its clusters."""
    annotation = settings.annotation
    trained_here = annotation.annotator == "s2e" and experiment.s2e and not annotation.path
    if not trained_here:
        check_annotator(annotation.annotator, language_pair(corpus)[0], annotation.path)
    if annotation.annotator == "file" and annotation.scope != "document":
        raise AnaphorError(
            "the annotator 'file' has clusters for whole documents, not for windows",
            "Set annotation.scope to document",
        )
