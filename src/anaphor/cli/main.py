"""Gathers the commands, and turns a user's mistake into a message and exit status 2.

A command imports its heavy libraries when it runs, so that the others start quickly.
"""

from __future__ import annotations

import io
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from anaphor import __version__
from anaphor.cli.annotate import annotate
from anaphor.cli.bench import bench
from anaphor.cli.cases import cases
from anaphor.cli.compare import compare
from anaphor.cli.contrast import contrast
from anaphor.cli.convert import convert
from anaphor.cli.coref_score import coref_score
from anaphor.cli.explain import explain
from anaphor.cli.export import export
from anaphor.cli.init import init, with_repeated_options
from anaphor.cli.inspect import inspect
from anaphor.cli.messages import progress_erased, show_messages
from anaphor.cli.probe import probe
from anaphor.cli.run import run
from anaphor.cli.score import score
from anaphor.cli.tokenize import tokenize
from anaphor.cli.translate import translate
from anaphor.core.atomic import inputs_protected
from anaphor.core.errors import AnaphorError
from anaphor.model.speed.process import limit_spinning

app = typer.Typer(
    help="Machine translation that reads beyond the sentence.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class _Command(TyperCommand):
    """An option that takes one value would keep just the last of several."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = with_repeated_options(args) if self.name == "init" else args
        *_, given = self.make_parser(ctx).parse_args([*args])
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise AnaphorError(f"{option.opts[0]} is given {times} times", "Give it once")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with inputs_protected():
            return super().invoke(ctx)


_ON_DATA = (run, init, inspect, cases, tokenize, annotate, coref_score)
for command in (*_ON_DATA, translate, score, compare, probe, explain, contrast, export, convert):
    app.command(cls=_Command)(command)
app.add_typer(bench, name="bench")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"anaphor {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    show_messages()


def main() -> None:
    limit_spinning()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except (AnaphorError, OSError) as error:
        with progress_erased():
            print(f"anaphor: {error}", file=sys.stderr)
        sys.exit(2)
