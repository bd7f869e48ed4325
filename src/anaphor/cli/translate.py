"""`anaphor translate`: a file in, and the same file out."""

from typing import Annotated

import typer

from anaphor.cli.messages import progress_erased
from anaphor.cli.options import engine_options
from anaphor.core.lines import json_line
from anaphor.engines.options import Options


@engine_options("whole_documents", "mode", "rerank", "rescore", "clusters", "batch_tokens")
def translate(
    file: Annotated[
        str, typer.Argument(help="Text with a blank line between documents, subtitles, or a table.")
    ] = "-",
    *,
    options: Options,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of a table to translate.")
    ] = None,
    keep_lines: Annotated[
        bool,
        typer.Option("--keep-lines", help="Take a line as one sentence, as the workflow does."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print text and score.")] = False,
) -> None:
    """Translate documents with any model."""
    from anaphor.analysis.translate_file import FileTranslation
    from anaphor.engines.opening import open_engine

    keep_lines = keep_lines or bool(options.clusters)
    for text, score in FileTranslation(open_engine(options), file, column, keep_lines):
        if as_json and text:
            record = {"text": text.removesuffix("\n"), "score": score and round(score, 4)}
            text = json_line(record) + "\n"
        with progress_erased():
            print(text, end="", flush=True)
