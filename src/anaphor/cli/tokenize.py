"""`anaphor tokenize`: tokens and their offsets, line by line."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from anaphor.core.lines import read_lines
from anaphor.text.tokenizers import TOKENIZERS, load_tokenizer

# JSON allows these unescaped, but many programs that read JSON Lines would end the line there.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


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
        record = {"tokens": sentence.tokens, "offsets": sentence.offsets}
        print(json.dumps(record, ensure_ascii=False).translate(_LINE_SEPARATORS))
