"""What the jobs read that prepare a corpus."""

import re
from dataclasses import asdict

from anaphor.annotators import REVISIONS
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.settings import WindowSettings
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan


def with_setting(plan: Plan, key: str) -> str:
    """Return a pattern for the corpora that have this setting."""
    names = (name for name in plan.experiment.corpora if getattr(plan.settings(name), key))
    return "|".join(map(re.escape, names)) or "(?!)"


def with_extra(plan: Plan, corpus: str, split: str) -> list[str]:
    """Return a split's name, and that of its further data if it has any."""
    extra = f"extra_{split}"
    return [split, extra] if plan.source(corpus, extra) else [split]


def reading(plan: Plan, corpus: str, split: str) -> Record:
    """Return how a split is read from its source, or else generated."""
    if source := plan.source(corpus, split):
        return plan.languages(corpus) | {"source": asdict(source)}
    return plan.languages(corpus) | _generating(plan, corpus, split)


def suite_files(plan: Plan, corpus: str, suite: str) -> list[str]:
    """Return what a contrastive suite is made from: its own files, or the test set."""
    if _is_of_test_set(plan, corpus, suite):
        return [plan.paths.documents(corpus, "test"), *word_list(plan, corpus)]
    return plan.files.source_files(corpus, suite_split(suite))


def suite_settings(plan: Plan, corpus: str, suite: str) -> Record:
    """Return how a contrastive suite is found, sampled or generated."""
    if _is_of_test_set(plan, corpus, suite):
        return {"finder": case_finder(plan, corpus)}
    if suite_files(plan, corpus, suite):
        sample = plan.experiment.corpora[corpus].suites[suite].sample
        return {"sample": sample} if sample else {}
    return {"tgt": plan.lang(corpus, "tgt"), **_generating(plan, corpus, "pronouns")}


def case_finder(plan: Plan, corpus: str) -> Record:
    """Return the fields of `stages.cases.Finder`."""
    kinds = sorted(plan.settings(corpus).cases.kinds)
    return plan.languages(corpus) | {"kinds": kinds, "word_list": plan.files.word_list(corpus)}


def word_list(plan: Plan, corpus: str) -> list[str]:
    """Return the user's word list for the target language, if there is one."""
    return [*filter(None, [plan.files.word_list(corpus)])]


def reach(back: str, ahead: str) -> Record:
    """Return the window that holds so many sentences on either side."""
    return {"size": int(back) + 1 + int(ahead), "ahead": int(ahead)}


def annotating(plan: Plan, corpus: str, split: str) -> Record:
    """Return which annotator reads a split, and in how many shards."""
    settings = plan.files.annotation(corpus)
    return {
        "annotator": settings.annotator,
        "revision": annotator_revision(plan, corpus),
        "path": settings.path,
        "lang": plan.lang(corpus, "src"),
        "scope": settings.scope,
        "shards": len(plan.cluster_shards(corpus, split, WindowSettings())),
    }


def annotator_revision(plan: Plan, corpus: str) -> int:
    """Return the number that grows when a bundled annotator starts to give other clusters."""
    return REVISIONS.get(plan.files.annotation(corpus).annotator, 1)


def mention_limits(plan: Plan, corpus: str) -> Record:
    """Return the settings by which clusters and mentions are dropped."""
    settings = plan.files.annotation(corpus)
    return {"max_clusters": settings.max_clusters, "max_span": settings.max_span}


def s2e_files(plan: Plan) -> dict[str, list[str]]:
    """Return the CoNLL files that the s2e annotator learns from."""
    if (s2e := plan.experiment.s2e) is None:
        raise AnaphorError("this experiment has no s2e section", "Add one", plan.file)
    named = {"train": s2e.train, "valid": s2e.valid, "splits": filter(None, [s2e.splits])}
    return {name: [*map(plan.files.located, files)] for name, files in named.items()}


def fairseq_files(plan: Plan, corpus: str) -> dict[str, str]:
    """Return the checkpoint and dictionaries that `fairseq_start` names."""
    start = plan.settings(corpus).fairseq_start
    assert start is not None
    return {name: plan.files.local(path) for name, path in start.model_dump().items()}


def _is_of_test_set(plan: Plan, corpus: str, suite: str) -> bool:
    return suite == "cases" and suite not in plan.experiment.corpora[corpus].suites


def _generating(plan: Plan, corpus: str, split: str) -> Record:
    synthetic = plan.experiment.corpora[corpus].synthetic
    if synthetic is None or not hasattr(synthetic, split):
        raise AnaphorError(f"'{corpus}' has no split '{split}'", "Give it a source")
    return {"count": getattr(synthetic, split), "seed": synthetic.seed}
