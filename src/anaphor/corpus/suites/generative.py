"""Suites that judge a system's own translation: CTXPRO (Wicks and Post 2023) and the contextual
part of MT-GenEval (Currey et al. 2022)."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from anaphor.core.documents import GenerativeExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, open_files
from anaphor.corpus.readers.lines import without_blank_end
from anaphor.corpus.suites.records import read_records

_GENEVAL_ROLES = ("2to1", "original", "flipped")

log = logging.getLogger(__name__)


def read_generative_suite(paths: Sequence[str | Path]) -> list[GenerativeExample] | None:
    """Return None if the files are of neither suite."""
    with open_files(paths) as files:
        if geneval := [file for file in files if file.basename.startswith("geneval-context")]:
            return _read_geneval(geneval)
        annotated = [file for file in files if _is_ctxpro(file)]
        others = [file for file in files if file not in annotated]
        if annotated and (len(annotated) > 1 or len(others) > 1):
            cure = "Name one set's JSON file, and the file of its inputs"
            raise AnaphorError("several files could be this CTXPRO set", cure, paths[0])
        return _read_ctxpro(annotated[0], next(iter(others), None)) if annotated else None


def _is_ctxpro(file: File) -> bool:
    return all(f'"{key}"' in file.opening() for key in ("expected", "rule", "src segment"))


def _read_ctxpro(annotated: File, inputs: File | None) -> list[GenerativeExample]:
    records = read_records(annotated)
    if inputs:
        sources = [line.split("<eos>") for line in _lines(inputs, len(records), annotated)]
        _check_inputs(sources, [record.text("src segment") for record in records], inputs)
    else:
        log.warning("%s holds no context; give the file of its inputs too", annotated.name)
        sources = [[record.text("src segment")] for record in records]
    return [
        GenerativeExample(
            record.name,
            [each.strip() for each in source],
            record.text("ref segment"),
            record.text("expected"),
            group=record.text("rule"),
        )
        for record, source in zip(records, sources, strict=True)
    ]


def _check_inputs(sources: Sequence[Sequence[str]], segments: Sequence[str], file: File) -> None:
    """The set's target side has as many lines. Its own text is spaced in other ways at times."""
    pairs = zip(sources, segments, strict=True)
    if 2 * sum("".join(a[-1].split()) == "".join(b.split()) for a, b in pairs) < len(segments):
        cure = "Give the source language's inputs of this set"
        raise AnaphorError(
            "most of its lines do not end in their example's source", cure, file.name
        )


def _read_geneval(files: Sequence[File]) -> list[GenerativeExample]:
    roles = [[file for file in files if f"-{role}-" in file.basename] for role in _GENEVAL_ROLES]
    if any(len(each) != 1 for each in roles):
        cure = f"Name three files of one split and language: {', '.join(_GENEVAL_ROLES)}"
        raise AnaphorError("these are not one set of MT-GenEval", cure, files[0].name)
    (source,), (original,), (flipped,) = roles
    sources = _lines(source)
    rows = zip(
        sources, *(_lines(e, len(sources), source) for e in (original, flipped)), strict=True
    )
    return [
        GenerativeExample(
            f"geneval-{number}", [each.strip() for each in text.split("<sep>")], right, "", [wrong]
        )
        for number, (text, right, wrong) in enumerate(rows, start=1)
    ]


def _lines(file: File, count: int | None = None, like: File | None = None) -> list[str]:
    lines = [*without_blank_end(file.lines())]
    if like and len(lines) != count:
        cause = f"it has {len(lines):,} lines, and {like.name} has {count:,} examples"
        raise AnaphorError(cause, "Give whole files that belong together", file.name)
    return lines
