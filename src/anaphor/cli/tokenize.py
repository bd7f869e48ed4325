"""`anaphor tokenize`: tokens and their offsets, line by line."""

from typing import Annotated

import typer

from anaphor.core.lines import json_line, read_lines
from anaphor.text.tokenizers.registry import TOKENIZERS, load_tokenizer


def tokenize(
    lang: Annotated[str, typer.Option(help="The text's language, such as en or ja.")],
    file: Annotated[str, typer.Argument(help="One sentence a line; - is standard input.")] = "-",
    tokenizer: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(TOKENIZERS)}. By default the language decides."),
    ] = None,
) -> None:
    """Print each line's tokens, and the characters that they cover, as a JSON object."""
    chosen = load_tokenizer(lang, tokenizer)
    for line in read_lines(file):
        (sentence,) = chosen.tokenize([line])
        print(json_line({"tokens": sentence.tokens, "offsets": sentence.offsets}))
