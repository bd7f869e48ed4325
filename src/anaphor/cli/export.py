"""`anaphor export`: a model folder for CTranslate2."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from anaphor.cli.options import Trust


def export(
    output: Annotated[Path, typer.Argument(help="A new folder.")],
    *,
    model: Annotated[Path, typer.Option(help="A model folder, from results/*/models/.")],
    quantization: Annotated[
        Literal["float32", "int8"], typer.Option(help="How the weights are stored and multiplied.")
    ] = "float32",
    trust: Trust = (),  # type: ignore[assignment]
) -> None:
    """Write a trained model for CTranslate2. `translate --model` opens the result too."""
    from anaphor.engines.ctranslate2.folder import export_folder

    export_folder(model, output, quantization, trust)
