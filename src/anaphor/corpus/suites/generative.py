"""Suites that judge a system's own translation: CTXPRO (Wicks and Post 2023) and the contextual
part of MT-GenEval (Currey et al. 2022)."""

from collections.abc import Sequence
from pathlib import Path

from anaphor.core.documents import GenerativeExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, one_of_each, open_files
from anaphor.corpus.readers.lines import without_blank_end
from anaphor.corpus.suites.records import read_records

_GENEVAL = ("*-2to1-*", "*-original-*", "*-flipped-*")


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
    segments = [record.text("src segment") for record in records]
    if inputs:
        lines = _lines(inputs, len(records), annotated)
        _check_inputs(lines, segments, inputs)
    else:
        annotated.warn("it holds no context; give the file of its inputs too")
        lines = segments
    return [
        GenerativeExample(
            record.name,
            _sentences(line, "<eos>"),
            record.text("ref segment"),
            record.text("expected"),
            group=record.text("rule"),
        )
        for record, line in zip(records, lines, strict=True)
    ]


def _check_inputs(lines: Sequence[str], segments: Sequence[str], file: File) -> None:
    """The set's target side has as many lines. Its own text is spaced in other ways at times."""
    pairs = zip((line.rpartition("<eos>")[2] for line in lines), segments, strict=True)
    if 2 * sum("".join(a.split()) == "".join(b.split()) for a, b in pairs) < len(segments):
        cure = "Give the source language's inputs of this set"
        raise file.error("most of its lines do not end in their example's source", cure)


def _read_geneval(files: Sequence[File]) -> list[GenerativeExample]:
    cure = "Name the three files of one set of MT-GenEval, of one split and language"
    source, *translations = one_of_each(files, _GENEVAL, cure)
    sources = [*without_blank_end(source.lines())]
    rows = zip(sources, *(_lines(file, len(sources), source) for file in translations), strict=True)
    return [
        GenerativeExample(f"geneval-{number}", _sentences(text, "<sep>"), right, wrong=[wrong])
        for number, (text, right, wrong) in enumerate(rows, start=1)
    ]


def _sentences(line: str, separator: str) -> list[str]:
    return [sentence.strip() for sentence in line.split(separator)]


def _lines(file: File, count: int, like: File) -> list[str]:
    lines = [*without_blank_end(file.lines())]
    if len(lines) != count:
        cause = f"it has {len(lines):,} lines, and {like.name} has {count:,} examples"
        raise file.error(cause, "Give whole files that belong together")
    return lines
