"""What the jobs read that prepare and count a metric."""

from pathlib import Path

from anaphor.core.formats import Record
from anaphor.planning.plan import Plan


def scoring(plan: Plan, corpus: str) -> Record:
    """Return how translations are compared with the corpus's references."""
    casing = plan.settings(corpus).subwords.casing
    return {"lang": plan.lang(corpus, "tgt"), "lowercase": casing == "lowercase"}


def measuring(plan: Plan, corpus: str, metric: str) -> Record:
    """Return `scoring`, with the source's language and the metric's model."""
    further = {"src_lang": plan.lang(corpus, "src"), "model": plan.files.metric_model(metric)}
    return scoring(plan, corpus) | further


def local_model(plan: Plan, metric: str) -> list[str]:
    """Return the file or folder of a metric's model, unless that is on a hub."""
    model = plan.files.metric_model(metric)
    return [model] if model and Path(model).exists() else []


def learned_from(plan: Plan, corpus: str) -> str:
    """Return what a metric learns from. Without a training set, that is the text that it judges."""
    can_train = plan.experiment.corpora[corpus].can_train
    return plan.paths.documents(corpus, "train" if can_train else "test")
