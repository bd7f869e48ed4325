"""What an experiment needs from outside: pretrained models, and tools with their environments."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from anaphor.annotators import DEFAULT_MODELS
from anaphor.evaluation import METRICS
from anaphor.experiment.machine import workflow_folder
from anaphor.planning.plan import Plan


@dataclass(frozen=True)
class Tool:
    """Something that `fetch` loads once, so that later jobs need no network."""

    kind: Literal["engine", "backbone", "tokenizer", "annotator", "encoder", "metric"]
    name: str
    model: str | None = None  # a hub's name, an address or a path
    lang: str = "en"

    @property
    def environment(self) -> str:
        """The name of its conda environment."""
        return METRICS[self.name].environment if self.kind == "metric" else self.name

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
        for metric in sorted({*METRICS, *plan.experiment.all_metrics})
        if any(name.endswith(f".{metric}.counts.jsonl") for name in names)
    ]
    found = [tool for corpus in plan.corpora for tool in _tools_of(plan, corpus, metrics)]
    file_of = partial(environment, plan)
    kept = [
        _MAIN,
        *(tool for tool in found if tool.model or file_of(tool.environment) != file_of()),
    ]
    return {tool.id: tool for tool in kept}


def environment(plan: Plan, name: str = "core") -> str:
    """Return a user's conda file, or ours of that name, or else the main one."""
    if name.endswith((".yaml", ".yml")):
        return str(Path(plan.files.local(name)).resolve())
    folder = workflow_folder() / "envs"
    file = f"{name}.yaml" if (folder / f"{name}.yaml").is_file() else "core.yaml"
    cuda = folder / "cuda" / file
    return str(cuda if plan.machine.uses_gpu and cuda.is_file() else folder / file)


def fetched(plan: Plan, tool: str = "{tool}") -> str:
    """The mark that a tool has been loaded once, in this form of its environment."""
    return f"{plan.paths.root}/fetched/{'cuda' if plan.machine.uses_gpu else 'cpu'}/{tool}.json"


def _tools_of(plan: Plan, corpus: str, metrics: Iterable[str]) -> Iterator[Tool]:
    trained = (run for run in plan.runs.listed(corpus) if not run.engine)
    yield from (Tool("engine", plan.runs.recipe(run).engine) for run in trained)
    if backbone := plan.files.backbone(corpus):
        yield Tool("backbone", "backbone", backbone, "-".join(plan.languages(corpus).values()))
    for side in ("src", "tgt"):
        yield Tool("tokenizer", plan.tokenizer(corpus, side), lang=plan.lang(corpus, side))
    annotation, s2e = plan.files.annotation(corpus), plan.experiment.s2e
    if annotation.path == plan.paths.s2e() and s2e:
        yield Tool("encoder", "s2e", s2e.settings.encoder)
    elif annotation.annotator != "file":
        model = annotation.path or DEFAULT_MODELS.get(annotation.annotator)
        yield Tool("annotator", annotation.annotator, model)
    for metric in metrics:
        if not plan.why_no.metric(corpus, metric):
            yield Tool("metric", metric, plan.files.metric_model(metric), plan.lang(corpus, "tgt"))
