"""Gathers the commands, and turns a user's mistake into a message and exit status 2.

A command imports its heavy libraries when it runs, so that the others start quickly.
"""

from __future__ import annotations

import io
import logging
import sys

import typer

from anaphor.cli.annotate import annotate
from anaphor.cli.coref_score import coref_score
from anaphor.cli.inspect import inspect
from anaphor.cli.tokenize import tokenize
from anaphor.core.errors import AnaphorError

app = typer.Typer(
    help="Machine translation that reads beyond the sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(annotate)
app.command()(coref_score)
app.command()(inspect)
app.command()(tokenize)


@app.callback()
def _start() -> None:
    logging.basicConfig(format="anaphor: %(message)s")
    logging.getLogger("anaphor").setLevel(logging.INFO)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except (AnaphorError, OSError) as error:
        print(f"anaphor: {error}", file=sys.stderr)
        sys.exit(2)
