"""What an experiment still lacks, and what its training will cost. It uses no network."""

import importlib.util
import math
import os
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path

from anaphor.annotators.cohesion import has_wordnet
from anaphor.core.hub import is_cached
from anaphor.core.settings import ModelSettings
from anaphor.corpus.downloads import in_mirror, shown_address
from anaphor.data.arrays import read_arrays
from anaphor.experiment.machine import workflow_folder
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.planning.tools import Tool, environment, fetched, tools

# Vu et al., Table 11: 206k windows of four sentences in 407 s, at an assumed 20 subwords each.
_BASE_SUBWORDS_PER_SECOND = 40_000
# What shows that a tool with an environment of its own is installed in this one.
_MODULES = {
    "allennlp": "allennlp_models",
    "comet": "comet",
    "eflomal": "eflomal",
    "fairseq": "fairseq",
    "vncorenlp": "py_vncorenlp",
}


def preflight(
    plan: Plan, files: Sequence[str], uses_conda: bool, stale: Container[str] = ()
) -> str:
    """Describe what is missing before the given results can be built. The `stale` files are to be
    made even if they are there."""
    needed = [
        tool for tool in tools(plan, files).values() if not Path(fetched(plan, tool.id)).exists()
    ]
    missing = {
        "data": list(dict.fromkeys(_missing_data(plan))),
        "models": [f"{tool.model} ({tool.name})" for tool in needed if _lacks_model(tool)],
        "environments": list(dict.fromkeys(_missing_environments(plan, needed, uses_conda))),
    }
    lines = [f"Experiment '{plan.name}'"]
    for kind, names in missing.items():
        lines += [f"Missing {kind}:{'' if names else ' none'}", *(f"  {name}" for name in names)]
    if any(missing.values()):
        lines.append(
            "The target `fetch` gets all that has an address; add `--sdm conda` for tools."
        )
    weights = {run: plan.paths.weights(run.corpus, run.name) for run in trained_runs(plan, files)}
    runs = [run for run, path in weights.items() if path in stale or not Path(path).exists()]
    if any(run.entry.reads_cohesion for run in runs) and not has_wordnet():
        lines.append("WordNet is not installed, so CoDoNMT will tie no synonyms or hypernyms.")
    cost = ""
    if plan.machine.uses_gpu or plan.experiment.as_published:  # that is checked on a login node
        cost = (
            f", in about {math.ceil(sum(gpu_hours(plan, run) for run in runs)):,} GPU hour(s) at "
            "the speed of Base Doc on Vu et al.'s RTX A6000. Early stopping shortens that. Slower "
            "systems, annotating and decoding lengthen it"
        )
    return "\n".join([*lines, f"To train: {len(runs)} model(s){cost}."])


def trained_runs(plan: Plan, files: Iterable[str]) -> list[Run]:
    """Return each model that the given results need, with those that they start from."""
    runs: dict[Run, None] = {}
    for kind, *parts in (Path(os.path.relpath(path, plan.paths.root)).parts for path in files):
        run = Run.parse(*parts[:2]).trained if kind in ("runs", "models") else None
        while run and run not in runs:
            runs[run], run = None, plan.runs.start(run)
    return [run for run in runs if run.entry.trains]


def gpu_hours(plan: Plan, run: Run) -> float:
    """Estimate a training that does not stop early."""
    recipe = plan.runs.recipe(run)
    if recipe.frozen_translator:
        return 0.0
    settings, subwords_in_batch = recipe.training, float(recipe.training.batch_tokens)
    in_epochs = float("inf")
    if size := _training_size(plan, run.corpus):
        windows, in_window = size[0], size[1] * (1 if recipe.offsets else recipe.window.size)
        if sample := recipe.sample:
            windows = min(windows, sample * windows if sample < 1 else sample)
        if run.entry.examples:  # each window whole, in halves, and so on
            windows *= 1 + math.log2(recipe.window.size)
        if settings.batch_windows:
            subwords_in_batch = min(subwords_in_batch, settings.batch_windows * in_window)
        if settings.epochs:
            in_epochs = settings.epochs * windows / recipe.window.stride * in_window
    subwords = min(in_epochs, settings.updates * settings.accumulate * subwords_in_batch)
    slower = _work(recipe.model) / _work(ModelSettings())
    return subwords * slower / _BASE_SUBWORDS_PER_SECOND / 3600


def _work(model: ModelSettings) -> int:
    """Count the weights of the layers."""
    encoder = 4 * model.width**2 + 2 * model.width * model.feed_forward
    return model.encoder_layers * encoder + model.decoder_layers * (encoder + 4 * model.width**2)


def _training_size(plan: Plan, corpus: str) -> tuple[float, float] | None:
    """Return the number of windows and the subwords in a sentence, if they are known."""
    if Path(folder := plan.paths.text(corpus, "train")).is_dir():
        text = read_arrays(folder)
        return int(text["scored"].sum()), len(text["tgt_ids"]) / len(text["scored"])
    expected = plan.experiment.corpora[corpus].expected
    return (expected.sentences, expected.length) if expected else None


def _missing_data(plan: Plan) -> Iterator[str]:
    mirror = plan.machine.mirror_folder
    for corpus in plan.corpora:
        yield from (f"{file} (a file of yours)" for file in plan.files.absent_files(corpus))
    for file in plan.files.needed_downloads(plan.corpora):
        cached = Path(plan.files.download_path(file.name)).exists()
        if not cached and not (mirror and in_mirror(file, mirror)):
            yield f"{file.name} from {shown_address(file)}"


def _lacks_model(tool: Tool) -> bool:
    return bool(tool.model and not Path(tool.model).exists() and not is_cached(tool.model))


def _missing_environments(plan: Plan, needed: Iterable[Tool], uses_conda: bool) -> Iterator[str]:
    for tool in needed:
        file = Path(environment(plan, tool.environment))
        module = _MODULES.get(file.stem)
        if uses_conda or (module and importlib.util.find_spec(module) is None):
            yield os.path.relpath(file, workflow_folder())
