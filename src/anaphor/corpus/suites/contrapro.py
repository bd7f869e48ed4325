"""ContraPro (Müller et al. 2018). The reference is the first candidate of each example.

Its JSON has the distances but no context, which comes from either of two text forms.
"""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus.files import File
from anaphor.corpus.readers.lines import aligned_lines
from anaphor.corpus.suites.records import Record, read_records

_JSON, _GROUPS = "contrapro.json", "sentence_groups.txt"
_JOINED = ("en.txt", "de.txt", _GROUPS)  # from ContraCAT (Stojanovski et al. 2020)
_EXTRACTED = tuple(  # by ContraPro's own script
    f"contrapro.{part}.{lang}" for part in ("text", "context") for lang in ("en", "de")
)
_SEPARATOR = "<SEP>"

_Row = tuple[list[str], list[str]]  # the sentences of a source and of one candidate

log = logging.getLogger(__name__)


def read_contrapro(files: Sequence[File]) -> list[ContrastiveExample]:
    """Read either form of its text, or its JSON, or both."""
    roles = _by_role(files)
    annotated = list(map(_annotated, read_records(roles[_JSON]))) if _JSON in roles else []
    if roles.keys() & _EXTRACTED:
        divider = _GROUPS if _GROUPS in roles else _JSON
        en, de, en_context, de_context, groups = _all_of((*_EXTRACTED, divider), roles)
        rows = extracted_rows(en, de, en_context, de_context)
        bounds = [0, *accumulate(len(example.candidates) for example in annotated)]
        examples = grouped(rows, _bounds(groups) if divider == _GROUPS else bounds, en, groups)
    elif roles.keys() & _JOINED:
        en, de, groups = _all_of(_JOINED, roles)
        rows = [(a.split(_SEPARATOR), b.split(_SEPARATOR)) for _, a, b in aligned_lines(en, de)]
        examples = grouped(rows, _bounds(groups), en, groups)
    else:
        log.warning("%s holds no context; give ContraPro's text files too", roles[_JSON].name)
        return annotated
    if _JSON not in roles:
        return examples
    if [len(each.candidates) for each in examples] != [len(each.candidates) for each in annotated]:
        raise AnaphorError(
            f"its examples are not those of {en.name}", "Give whole files", roles[_JSON].name
        )
    return [
        replace(example, distance=known.distance)
        for example, known in zip(examples, annotated, strict=True)
    ]


def contrapro_role(file: File) -> str | None:
    """Return which of ContraPro's files this is, if any."""
    if file.basename in (*_JOINED, *_EXTRACTED):
        return file.basename
    may_be_json = file.found_as is None or file.suffix == ".json"
    return _JSON if may_be_json and '"ante distance"' in file.opening() else None


def _by_role(files: Sequence[File]) -> dict[str, File]:
    roles: dict[str, File] = {}
    for file in files:
        role = contrapro_role(file)
        if role in roles or (role is None and file.found_as is None):
            raise AnaphorError(
                "this file does not belong with ContraPro's others",
                "Name the files of one suite, each once",
                file.name,
            )
        if role:
            roles[role] = file
    return roles


def _all_of(names: Sequence[str], roles: Mapping[str, File]) -> list[File]:
    if missing := [name for name in names if name not in roles]:
        raise AnaphorError(
            f"this form of ContraPro also needs {' and '.join(missing)}",
            "Give all its files, or their folder",
            next(roles[name].name for name in names if name in roles),
        )
    return [roles[name] for name in names]


def _annotated(record: Record) -> ContrastiveExample:
    wrong = [[error.text("contrastive")] for error in record.parts("errors")]
    candidates = [[record.text("ref segment")], *wrong]
    return record.example(
        [record.text("src segment")], candidates, 0, record.number("ante distance")
    )


def extracted_rows(en: File, de: File, en_context: File, de_context: File) -> list[_Row]:
    """Each line of text has the same number of context lines, which are empty at a film's start."""
    pairs = list(aligned_lines(en, de))
    sources, targets = (list(file.lines()) for file in (en_context, de_context))
    size = len(sources) // max(len(pairs), 1)
    for file, context in ((en_context, sources), (de_context, targets)):
        if not size or any(context[size * len(pairs) :]) or len(context) < size * len(pairs):
            raise AnaphorError(
                f"its {len(context)} lines cannot be the context of the {len(pairs)} in {en.name}",
                "Extract the four files again, together",
                file.name,
            )
    before = [slice(size * number, size * (number + 1)) for number in range(len(pairs))]
    return [
        ([*sources[lines], src], [*targets[lines], tgt])
        for lines, (_, src, tgt) in zip(before, pairs, strict=True)
    ]


def _bounds(groups: File) -> list[int]:
    lines = [line.strip() for line in groups.lines()]
    for number, line in enumerate(lines, start=1):
        if line and not line.isdecimal():
            cause = f"{line!r:.60} is not a line number"
            raise AnaphorError(cause, "Fetch the file again", groups.name, number)
    return [int(line) for line in lines if line]


def grouped(
    rows: Sequence[_Row], bounds: Sequence[int], text: File, groups: File, name: str = "contrapro"
) -> list[ContrastiveExample]:
    """Make an example of the rows between each two `bounds`. Its first candidate is right."""
    if list(bounds) != sorted({0, *bounds, len(rows)}) or bounds[0] or bounds[-1] != len(rows):
        raise AnaphorError(
            f"its examples do not divide the {len(rows)} lines of {text.name}",
            "Give whole files that belong together",
            groups.name,
        )
    examples = []
    for number, (start, end) in enumerate(pairwise(bounds), start=1):
        record = Record({}, f"{name}-{number}", text.name, start + 1)
        sources, candidates = zip(*rows[start:end], strict=True)
        if len({"".join("".join(source).split()) for source in sources}) > 1:
            raise record.fault("the source lines differ", f"Check them against {groups.name}")
        examples.append(record.example(sources[0], candidates, correct=0))
    return examples
