"""Reading a contrastive suite: Voita et al.'s, Bawden et al.'s and a user's own from JSON here,
and ContraPro and Lopes et al.'s by their own modules."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File, open_files
from anaphor.corpus.readers.lines import GROUP_SEPARATOR
from anaphor.corpus.suites.contrapro import is_contrapro, read_contrapro
from anaphor.corpus.suites.lopes import is_lopes, read_lopes
from anaphor.corpus.suites.records import Record, read_records
from anaphor.corpus.suites.stored import SUITE


def read_suite(paths: Sequence[str | Path]) -> list[ContrastiveExample]:
    """Return the examples in some files, a folder or an archive. The format is detected."""
    with open_files(paths) as files:
        if any(map(is_contrapro, files)):
            examples = read_contrapro(files)
        elif any(map(is_lopes, files)):
            examples = read_lopes(files)
        else:
            examples = [example for file in _json_files(files) for example in _read_json(file)]
    if not examples:
        raise AnaphorError("the suite holds no example", "Check the path", paths[0])
    return examples


def _json_files(files: Sequence[File]) -> list[File]:
    """Files that are named are all read. A folder must leave no doubt which suite is meant."""
    named = [file for file in files if file.found_as is None]
    found = [file for file in files if file.found_as is not None]
    suites = [file for file in found if file.suffix in (".json", ".jsonl")] or found
    for file in named + suites:
        if file.suffix in (".src", ".dst"):
            raise file.error(
                "Voita et al.'s scoring data does not say which candidate is right",
                f"Give {Path(file.basename).stem}.json, which holds the same text and the answers",
            )
    if len(suites) > 1:
        names = ", ".join(file.name for file in suites[:10])
        raise AnaphorError(f"several files could be the suite: {names}", "Name the one to score")
    return named + suites


def _read_json(file: File) -> Iterator[ContrastiveExample]:
    records = read_records(file)
    first = records[0].fields if records else {}
    if first and all(isinstance(block, dict) for block in first.values()):
        return (example for record in records for example in _bawdens(record))
    if "format" in first and "src" not in first:  # `write_suite` writes a header; a user need not
        SUITE.parse(json.dumps(records.pop(0).fields), file.name)
    return map(_voitas, records) if "dst" in first else _users(records)


def _voitas(record: Record) -> ContrastiveExample:
    """Voita et al.'s (2019) consistency sets have four sentences, joined by `_eos`."""
    return record.example(
        GROUP_SEPARATOR.split(record.text("src")),
        [GROUP_SEPARATOR.split(candidate) for candidate in record.text("dst", lists=1)],
        record.number("true_ind"),
        record.optional_number("ctx_dist"),
    )


def _bawdens(record: Record) -> Iterator[ContrastiveExample]:
    """Bawden et al.'s (2018) sets are numbered blocks of pairs, with one sentence of context."""
    stem = record.name.rpartition("-")[0]
    for number in record.fields:
        for block in replace(record, name=f"{stem}-{number}", line=None).parts(number):
            # The pairs of an anaphora block share its source; in lexical choice each has its own.
            for group in block.parts("examples") if "examples" in block.fields else [block]:
                for pair in group.parts("trg"):
                    # "semi-correct" agrees with a context that is itself a loose translation.
                    good = "semi-correct" if "semi-correct" in pair.fields else "correct"
                    candidates = [pair.text(key, lists=1) for key in (good, "incorrect")]
                    yield pair.example(group.text("src", lists=1), candidates, correct=0)


def _users(records: Sequence[Record]) -> Iterator[ContrastiveExample]:
    """A user's own suite has the fields of `ContrastiveExample`."""
    for record in records:
        name = record.fields.get("id")
        named = record if name is None else replace(record, name=str(name))
        yield named.example(
            named.text("src", lists=1),
            named.text("candidates", lists=2),
            named.number("correct"),
            named.optional_number("distance"),
            named.optional_number("lookahead") or 0,
        )
    known = {field.name for field in fields(ContrastiveExample)}
    if unknown := sorted({key for record in records for key in record.fields} - known):
        records[0].file.warn(f"these fields are ignored: {', '.join(unknown[:10])}")
