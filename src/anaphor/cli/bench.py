"""`anaphor bench`: speed and memory on this machine."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anaphor.cli.options import Device
from anaphor.core.errors import AnaphorError, suggest
from anaphor.core.formats import Record

if TYPE_CHECKING:
    from anaphor.bench.setup import Setup

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Sizes = Annotated[str | None, typer.Option(metavar="small|base", help="One size; default: both.")]
Window = Annotated[int, typer.Option(min=1, max=16, help="Sentences in a window.")]
Repeats = Annotated[int, typer.Option(min=1, max=1000, help="Timed turns of each side.")]
Threads = Annotated[int | None, typer.Option(min=1, help="Of each side; default: all cores.")]

bench = typer.Typer(help="Measure speed and memory on this machine.", no_args_is_help=True)


@bench.command()
def train(
    size: Sizes = None,
    window: Window = 4,
    repeats: Repeats = 3,
    threads: Threads = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Target tokens a second: ours over fairseq's."""
    from anaphor.bench.train import benchmark_train

    setup = _setup(size, window, repeats, threads, device)
    _show(benchmark_train(setup, setup.fairseq_python()), as_json)


@bench.command()
def decode(
    size: Sizes = None,
    window: Window = 4,
    repeats: Repeats = 3,
    threads: Threads = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Sentences a second with a beam of 5: ours over fairseq's, and beside CTranslate2's."""
    from anaphor.bench.decode import benchmark_decode

    setup = _setup(size, window, repeats, threads, device)
    _show(benchmark_decode(setup, setup.fairseq_python()), as_json)


@bench.command()
def coref(
    size: Sizes = None,
    window: Window = 4,
    repeats: Repeats = 5,
    threads: Threads = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """The time of an update: Trans+COREF's over Base Doc's."""
    from anaphor.bench.train import benchmark_coref

    setup = _setup(size, window, repeats, threads, device)
    _show(benchmark_coref(setup), as_json)


@bench.command()
def rerank(repeats: Repeats = 3, as_json: AsJson = False) -> None:
    """The time to choose β for 10,000 50-best lists: sacreBLEU's at each point, over ours."""
    from anaphor.bench.rerank import benchmark_rerank
    from anaphor.bench.text import Text

    _show(benchmark_rerank(Text.europarl(), repeats), as_json)


@bench.command()
def compare(
    data: Annotated[
        Path | None, typer.Option(help="WMT24's files; by default wmt24-general in the mirror.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language that English is put into.")] = "de",
    repeats: Repeats = 1,
    as_json: AsJson = False,
) -> None:
    """sacreBLEU's time over ours for BLEU and chrF, and our time for the default metrics."""
    from anaphor.bench.compare import benchmark_compare
    from anaphor.report.targets import load_plan

    mirror = load_plan({}).machine.mirror_folder or Path()
    _show(benchmark_compare(data or mirror / "wmt24-general", lang, repeats), as_json)


@bench.command()
def llm(
    model: Annotated[str, typer.Option()] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    repeats: Repeats = 1,
    threads: Threads = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Sentences a second of a chat model: ours over a plain loop's over transformers."""
    from anaphor.bench.llm import benchmark_llm

    setup = _setup(None, 1, repeats, threads, device)
    _show(benchmark_llm(setup.text, model, repeats, setup.threads, str(setup.device)), as_json)


@bench.command()
def prepare(
    experiment: Annotated[str, typer.Option(metavar="NAME|FILE")] = "europarl",
    as_json: AsJson = False,
) -> None:
    """Take a corpus, and then a tenth of it, from raw files to training arrays."""
    from anaphor.bench.prepare import benchmark_prepare
    from anaphor.report.targets import load_plan

    result = benchmark_prepare(load_plan({"experiment": experiment, "corpora": ()}))
    if as_json:
        print(json.dumps(result))
        return
    print("{corpus}, annotated by {annotator}, on {cores} cores".format(**result))
    for run in (result, result["tenth"]):
        pairs = sum(run["pairs"].values())
        print(f"{pairs:>12,} pairs {run['seconds']:>8.1f} s {run['peak_memory_mb']:>7,} MB")
    print(
        "ten times the data: {ratio} times the time, {memory_ratio} times the memory".format(
            **result
        )
    )


@bench.command()
def workflow(
    size: Annotated[
        str,
        typer.Option(
            metavar="demo|table4|all", help="`make demo`, a table on six corpora, or all targets."
        ),
    ] = "demo",
    repeats: Repeats = 1,
    as_json: AsJson = False,
) -> None:
    """The demo's time outside training and search: a new process for each job, over forks."""
    from anaphor.bench.workflow import SIZES, benchmark_workflow, brief_demo

    if size not in SIZES:
        raise AnaphorError(f"there is no size '{size}'", suggest(size, SIZES))
    _show(benchmark_workflow(brief_demo(), *SIZES[size], repeats), as_json)


def _setup(size: str | None, window: int, repeats: int, threads: int | None, device: str) -> Setup:
    from anaphor.bench.setup import SIZES, Setup
    from anaphor.bench.text import Text
    from anaphor.model.hardware import choose_device

    if size is not None and size not in SIZES:
        raise AnaphorError(f"there is no size '{size}'", suggest(size, SIZES))
    sizes = {size: SIZES[size]} if size else SIZES
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    chosen = choose_device(device)
    return Setup(Text.europarl(), sizes, window, repeats, threads or cores or 1, chosen)


def _show(result: Record, as_json: bool) -> None:
    print(json.dumps(result) if as_json else "\n".join(_lines(result)))


def _lines(result: Record) -> list[str]:
    """Lay a result out as an outline, with each spread beside its median."""
    lines = []
    for key, value in result.items():
        name = key.replace("_", " ")
        if isinstance(value, dict):
            lines += [f"{name}:", *(f"  {line}" for line in _lines(value))]
        elif key == "notes":
            lines += [f"note: {note}" for note in value]
        elif spread := result.get(f"{key}_spread"):
            lines.append(f"{name}: {value:g} ({spread[0]:g} to {spread[1]:g})")
        elif not key.endswith("_spread"):
            lines.append(f"{name}: {'n/a' if value is None else value}")
    return lines
