"""`anaphor bench`: speed and memory on this machine."""

from __future__ import annotations

import json
from typing import Annotated

import typer

bench = typer.Typer(help="Measure speed and memory on this machine.", no_args_is_help=True)


@bench.command()
def prepare(
    experiment: Annotated[str, typer.Option(metavar="NAME|FILE")] = "europarl",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Take a corpus, and then a tenth of it, from raw files to training arrays."""
    from anaphor.pipeline.plan import Plan
    from anaphor.pipeline.prepare_benchmark import benchmark_prepare

    result = benchmark_prepare(Plan({"experiment": experiment, "corpora": ()}))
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
