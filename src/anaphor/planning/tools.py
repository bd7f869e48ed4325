"""What an experiment needs from outside: pretrained models, and tools with their environments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from anaphor.annotators import DEFAULT_MODELS
from anaphor.evaluation import METRICS
from anaphor.planning.plan import Plan


@dataclass(frozen=True)
class Tool:
    kind: Literal["engine", "backbone", "tokenizer", "annotator", "encoder", "metric"]
    name: str
    model: str | None = None  # a hub's name, an address or a path
    lang: str = "en"

    @property
    def id(self) -> str:
        """Part of a file's name."""
        parts = self.kind, self.name, *Path(self.model or "").parts[-1:]
        return "-".join("".join(filter(str.isalnum, part)) for part in parts)


_MAIN = Tool("engine", "torch")  # stands for the main environment


def tools(plan: Plan, files: Iterable[str]) -> dict[str, Tool]:
    """Return, by id, the tools behind the given results that bring a model or an environment."""
    names = {Path(path).name for path in files}
    metrics = [
        metric
        for metric in dict.fromkeys([*METRICS, *plan.experiment.metrics])
        if any(name.endswith(f".{metric}.counts.jsonl") for name in names)
    ]
    found = [tool for corpus in plan.corpora for tool in _tools_of(plan, corpus, metrics)]
    own = plan.environment
    kept = [_MAIN, *(tool for tool in found if tool.model or own(tool.name) != own())]
    return {tool.id: tool for tool in kept}


def backbone_of(plan: Plan, corpus: str) -> str | None:
    """Return a corpus's backbone as jobs see it: a folder, or a hub's name."""
    if (backbone := plan.settings(corpus).backbone) is None:
        return None
    return plan.local(backbone.name) if Path(plan.local(backbone.name)).is_dir() else backbone.name


def _tools_of(plan: Plan, corpus: str, metrics: Iterable[str]) -> Iterator[Tool]:
    yield from (Tool("engine", plan.recipe(run).engine) for run in plan.runs(corpus))
    if backbone := backbone_of(plan, corpus):
        pair = "-".join(plan.lang(corpus, side) for side in ("src", "tgt"))
        yield Tool("backbone", "backbone", backbone, pair)
    for side in ("src", "tgt"):
        yield Tool("tokenizer", plan.tokenizer(corpus, side), lang=plan.lang(corpus, side))
    annotation, s2e = plan.annotation(corpus), plan.experiment.s2e
    if annotation.path == plan.paths.s2e() and s2e:
        yield Tool("encoder", "s2e", s2e.settings.encoder)
    elif annotation.annotator != "file":
        model = annotation.path or DEFAULT_MODELS.get(annotation.annotator)
        yield Tool("annotator", annotation.annotator, model)
    for metric in metrics:
        if not plan.why_no_metric(corpus, metric):
            yield Tool("metric", metric, plan.metric_model(metric), plan.lang(corpus, "tgt"))
