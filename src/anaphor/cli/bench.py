"""`anaphor bench`: speed and memory on this machine."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from anaphor.cli.options import Device
from anaphor.core.formats import Record

if TYPE_CHECKING:
    from anaphor.bench.setup import Setup

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Sizes = Annotated[Literal["small", "base"] | None, typer.Option(help="One size; default: both.")]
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

    _show(benchmark_coref(_setup(size, window, repeats, threads, device)), as_json)


@bench.command()
def rerank(repeats: Repeats = 3, as_json: AsJson = False) -> None:
    """The time to choose β for 10,000 50-best lists: sacreBLEU's at each point, over ours."""
    from anaphor.bench.rerank import benchmark_rerank
    from anaphor.bench.text import Text

    text = Text.europarl()
    result = benchmark_rerank(text.documents(), text.lang("tgt"), repeats)
    _show(result | {"corpus": text.corpus}, as_json)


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
    text = setup.text.documents(), setup.text.lang("src"), setup.text.lang("tgt")
    _show(benchmark_llm(*text, model, repeats, setup.threads, str(setup.device)), as_json)


@bench.command()
def prepare(
    experiment: Annotated[str, typer.Option(metavar="NAME|FILE")] = "europarl",
    as_json: AsJson = False,
) -> None:
    """The time and memory from raw files to training arrays: a corpus's over a tenth's."""
    from anaphor.bench.workflow import benchmark_prepare
    from anaphor.report.targets import load_plan

    _show(benchmark_prepare(load_plan({"experiment": experiment, "corpora": ()})), as_json)


@bench.command()
def workflow(
    size: Annotated[
        Literal["demo", "table4", "all"],
        typer.Option(help="`make demo`, a table on six corpora, or all targets."),
    ] = "demo",
    repeats: Repeats = 1,
    as_json: AsJson = False,
) -> None:
    """The demo's time outside training and search: a new process for each job, over forks."""
    from anaphor.bench.workflow import SIZES, benchmark_workflow, brief_demo

    _show(benchmark_workflow(brief_demo(), *SIZES[size], repeats), as_json)


def _setup(size: str | None, window: int, repeats: int, threads: int | None, device: str) -> Setup:
    from anaphor.bench.setup import SIZES, Setup
    from anaphor.bench.text import Text
    from anaphor.model.hardware import choose_device

    sizes = {size: SIZES[size]} if size else SIZES
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Setup(
        Text.europarl(), sizes, window, repeats, threads or cores or 1, choose_device(device)
    )


def _show(result: Record, as_json: bool) -> None:
    from anaphor.bench.turns import processor

    result = result | {"processor": processor()}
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
