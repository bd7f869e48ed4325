"""The options that several commands share."""

import inspect
import json
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import Mode, Precision
from anaphor.engines.options import Options

Command = Callable[..., None]

Device = Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Trust = Annotated[
    list[str],
    typer.Option(metavar="MODULE", help="A module of yours that the model's folder names."),
]
Columns = Annotated[
    str | None,
    typer.Option(metavar="S,T[,DOC]", help="A table's source, target and document columns."),
]
Docs = Annotated[
    str | None,
    typer.Option(help="Each line's id, or domain<TAB>id. Else blank lines end documents."),
]
Words = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your own word list for the discourse metrics.")
]
MetricModels = Annotated[
    list[str] | None,
    typer.Option(metavar="M=NAME", help="A metric's pretrained model, or its folder."),
]


def _option(kind: Any, about: str, *flags: str, **more: Any) -> Any:
    return Annotated[kind, typer.Option(*flags, help=about, **more)]


def _json_object(text: str) -> Any:
    with suppress(ValueError):
        if isinstance(fields := json.loads(text), dict):
            return fields
    raise typer.BadParameter("""Give a JSON object, as in '{"temperature": 0.5}'""")


# The fields of `Options` that every command with a model has.
_OF_EVERY_COMMAND = {
    "model": _option(
        str, "A model folder, a Hugging Face name or folder, or your own module:Engine."
    ),
    "src": _option(str | None, "A Hugging Face model's source; en by default."),
    "tgt": _option(str | None, "The language that it is to translate into."),
    "context": _option(int | None, "How many earlier sentences it reads.", min=0, metavar="N"),
    "server": _option(str | None, "An OpenAI-compatible server that has the model.", metavar="URL"),
    "prompt": _option(str | None, "An LLM's template, with {source} in it.", metavar="FILE"),
    "request": _option(
        dict | None,
        "Fields for a server's request, or arguments for a chat template.",
        metavar="JSON",
        parser=_json_object,
    ),
    "reranker": _option(
        str | None, "A model, trained on wrong pronouns, that reranks.", metavar="FOLDER"
    ),
    "beam": _option(int | None, "The model's own by default.", min=1, max=1000),
    "device": Device,
    "trust": Trust,
    "precision": _option(
        Precision | None,
        "bf16 changes some words, and is faster on some hardware. int8 needs an export.",
    ),
}
_OF_SOME_COMMANDS = {
    "whole_documents": _option(bool, "Ask an LLM for each document at once.", "--whole-documents"),
    "mode": _option(
        Mode | None, "Translate each window whole, or go on from the earlier translations."
    ),
    "rerank": _option(bool, "Add the coreference head's score.", "--rerank"),
    "rescore": _option(bool, "Rerank, and use the head inside the search too.", "--rescore"),
    "clusters": _option(
        str | None, "The input's clusters, in place of the model's annotator.", metavar="FILE"
    ),
    "batch_tokens": _option(int | None, "Changes only speed and memory.", min=1),
}


def engine_options(*more: str) -> Callable[[Command], Command]:
    """Give a command the options that open a model, and pass them as its argument `options`.

    Typer reads a command's options from its signature, so they are added there. A command may
    declare one of them itself, to require it or to make it optional.
    """
    kinds = _OF_EVERY_COMMAND | {name: _OF_SOME_COMMANDS[name] for name in more}

    def decorate(command: Command) -> Command:
        declared = dict(inspect.signature(command, eval_str=True).parameters)

        @wraps(command)
        def run(**given: Any) -> None:
            given["options"] = Options(**{name: given[name] for name in given.keys() & kinds})
            command(**{name: given[name] for name in given.keys() & declared})

        shared = [
            declared["options"].replace(
                name=name, annotation=kind, default=getattr(Options, name, inspect.Parameter.empty)
            )
            for name, kind in kinds.items()
            if name not in declared
        ]
        parameters = [*declared.values()]
        place = [*declared].index("options")
        parameters[place : place + 1] = shared
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def column_labels(option: str | None) -> tuple[str, ...]:
    """Return the names in --columns."""
    return tuple(label.strip() for label in option.split(",")) if option else ()


def metric_models(options: list[str] | None, metrics: list[str]) -> dict[str, str]:
    """Return the pretrained model that --model gives each of the chosen metrics."""
    models = {}
    for option in options or []:
        metric, _, model = option.partition("=")
        if metric not in metrics or not model:
            raise AnaphorError(
                f"--model {option} does not give a model to one of the chosen metrics",
                "Write it like --metrics crc --model crc=FacebookAI/roberta-base",
            )
        models[metric] = model
    return models
