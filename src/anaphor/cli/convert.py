"""`anaphor convert`: a model folder as a checkpoint of fairseq."""

from pathlib import Path
from typing import Annotated

import typer

from anaphor.cli.options import Trust


def convert(
    output: Annotated[Path, typer.Argument(help="A new folder, for model.pt and dict.LANG.txt.")],
    *,
    model: Annotated[Path, typer.Option(help="A model folder, from results/*/models/.")],
    trust: Trust = (),  # type: ignore[assignment]
) -> None:
    """Write a trained model as a checkpoint and dictionaries that fairseq loads."""
    from anaphor.engines.fairseq.exchange import export_model

    export_model(model, output, trust)
