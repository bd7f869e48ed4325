"""ContraPro (Müller et al. 2018). The reference is the first candidate of each example.

Its JSON has the distances but no context, which comes from either of two text forms.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest

from anaphor.core.documents import ContrastiveExample
from anaphor.corpus.files import File, one_of_each
from anaphor.corpus.readers.context_files import Window, windows_in
from anaphor.corpus.readers.lines import aligned_lines
from anaphor.corpus.suites.records import Record, read_records

_GROUPS = "sentence_groups.txt"
_JOINED = ("en.txt", "de.txt", _GROUPS)  # from ContraCAT (Stojanovski et al. 2020)
_EXTRACTED = tuple(  # by ContraPro's own script
    f"contrapro.{part}.{lang}" for part in ("text", "context") for lang in ("en", "de")
)
_CURE = "Give all the files of one form of ContraPro, each once, or their folder"


def read_contrapro(files: Sequence[File]) -> list[ContrastiveExample]:
    """Read either form of its text, or its JSON, or both."""
    jsons, names = [*filter(_is_json, files)], {file.basename for file in files}
    strays = [file for file in files if file.found_as is None and not is_contrapro(file)]
    for file in strays + jsons[1:]:
        raise file.error("this file does not belong with ContraPro's others", _CURE)
    annotated = [_annotated(record) for file in jsons for record in read_records(file)]
    if names & {*_EXTRACTED}:
        en, *others = one_of_each(files, _EXTRACTED, _CURE)
        rows = windows_in(en, *others)
    elif names & {*_JOINED}:
        en, de, _ = one_of_each(files, _JOINED, _CURE)
        rows = [(src.split("<SEP>"), tgt.split("<SEP>")) for _, src, tgt in aligned_lines(en, de)]
    else:
        jsons[0].warn("it holds no context; give ContraPro's text files too")
        return annotated
    sizes = [len(example.candidates) for example in annotated]
    if _GROUPS in names:
        (groups,) = one_of_each(files, [_GROUPS], _CURE)
        examples = grouped(rows, _bounds(groups), en, groups)
    elif jsons:
        examples = grouped(rows, [0, *accumulate(sizes)], en, jsons[0])
    else:
        raise en.error("it also needs contrapro.json", _CURE)
    if jsons and sizes != [len(example.candidates) for example in examples]:
        raise jsons[0].error(f"its examples are not those of {en.name}", _CURE)
    distances = [example.distance for example in annotated]
    return [replace(example, distance=known) for example, known in zip_longest(examples, distances)]


def is_contrapro(file: File) -> bool:
    """Whether it is one of ContraPro's files."""
    return file.basename in (*_JOINED, *_EXTRACTED) or _is_json(file)


def _is_json(file: File) -> bool:
    return (file.found_as is None or file.suffix == ".json") and '"ante distance"' in file.opening()


def _annotated(record: Record) -> ContrastiveExample:
    wrong = [[error.text("contrastive")] for error in record.parts("errors")]
    candidates = [[record.text("ref segment")], *wrong]
    return record.example(
        [record.text("src segment")], candidates, 0, record.number("ante distance")
    )


def _bounds(groups: File) -> list[int]:
    lines = [line.strip() for line in groups.lines()]
    for number, line in enumerate(lines, start=1):
        if line and not line.isdecimal():
            cause = f"{line!r:.60} is not a line number"
            raise groups.error(cause, "Fetch the file again", number)
    return [int(line) for line in lines if line]


def grouped(
    rows: Sequence[Window], bounds: Sequence[int], text: File, groups: File, name: str = "contrapro"
) -> list[ContrastiveExample]:
    """Make an example of the rows between each two `bounds`. Its first candidate is right."""
    if list(bounds) != sorted({0, *bounds, len(rows)}) or bounds[0] or bounds[-1] != len(rows):
        raise groups.error(
            f"its examples do not divide the {len(rows)} lines of {text.name}",
            "Give whole files that belong together",
        )
    examples = []
    for number, (start, end) in enumerate(pairwise(bounds), start=1):
        record = Record({}, f"{name}-{number}", text, start + 1)
        sources, candidates = zip(*rows[start:end], strict=True)
        if len({"".join("".join(source).split()) for source in sources}) > 1:
            raise record.fault("the source lines differ", f"Check them against {groups.name}")
        examples.append(record.example(sources[0], candidates, correct=0))
    return examples
