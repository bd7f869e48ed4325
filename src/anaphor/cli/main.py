"""Gathers the commands, and turns a user's mistake into a message and exit status 2.

A command imports its heavy libraries when it runs, so that the others start quickly.
"""

import io
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from anaphor import __version__
from anaphor.cli import (
    annotate,
    bench,
    cases,
    compare,
    contrast,
    convert,
    coref_score,
    explain,
    export,
    init,
    inspect,
    messages,
    probe,
    run,
    score,
    tokenize,
    translate,
)
from anaphor.core.atomic import inputs_protected
from anaphor.core.errors import AnaphorError
from anaphor.model.speed.process import limit_spinning

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class _Command(TyperCommand):
    """An option that takes one value would keep just the last of several."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = init.with_repeated_options(args) if self.name == "init" else args
        *_, given = self.make_parser(ctx).parse_args([*args])
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise AnaphorError(f"{option.opts[0]} is given {times} times", "Give it once")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with inputs_protected():
            return super().invoke(ctx)


for command in (
    run.run,
    init.init,
    inspect.inspect,
    cases.cases,
    tokenize.tokenize,
    annotate.annotate,
    coref_score.coref_score,
    translate.translate,
    score.score,
    compare.compare,
    probe.probe,
    explain.explain,
    contrast.contrast,
    export.export,
    convert.convert,
):
    app.command(cls=_Command)(command)
app.add_typer(bench.bench, name="bench")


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
    """Machine translation that reads beyond the sentence."""


def main() -> None:
    """Run the command that `sys.argv` names."""
    limit_spinning()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with messages.shown():
            app()
    except (AnaphorError, OSError) as error:
        print(f"anaphor: {error}", file=sys.stderr)
        sys.exit(2)
