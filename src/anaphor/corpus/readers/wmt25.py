"""WMT25's test set. One file has all pairs of languages, and references for some."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import labels_of
from anaphor.corpus.files import File
from anaphor.corpus.readers.columns import cell_text
from anaphor.corpus.readers.json_records import NumberedRecord

# A document is one text, with this between its lines. An output in this layout keeps it.
PARAGRAPH_BREAK = "\n\n"


def from_wmt25(
    records: Iterable[NumberedRecord], file: File, src: str | None, tgt: str | None
) -> Iterator[NumberedRecord]:
    """Yield its documents in these languages as lists of paragraphs, and any other record as it
    is. The side of a language that is None is left out, and a `src` of "" is any language."""
    pairs: set[str] = set()
    for number, record in records:
        match record:
            case {"src_lang": str(of), "tgt_lang": str(into), "src_text": str(text), "refs": refs}:
                if src and not labels_of(src, [of]):
                    continue
                sides = {} if src is None else {"source": text.split(PARAGRAPH_BREAK)}
                if tgt is not None:
                    if not (refs and labels_of(tgt, [into])):
                        continue
                    pairs.add(f"{of}-{into}")
                    sides["reference"] = _reference(refs, file, number)
                if sides:
                    yield number, {"doc_id": cell_text(record or {}, "doc_id"), **sides}
            case _:
                yield number, record
    if len(pairs) > 1:
        cure = """Keep just one, as `jq -c 'select(.doc_id | startswith("{}"))'` does"""
        cause = f"it has references for {' and '.join(sorted(pairs))}"
        raise AnaphorError(cause, cure.format(min(pairs)), file.name)


def _reference(refs: object, file: File, line: int | None) -> list[str]:
    match refs:
        case {"refA": {"ref": str(text)}}:
            return text.split(PARAGRAPH_BREAK)
    cure = 'Write it as WMT25 does: {"refA": {"ref": "…"}}'
    raise AnaphorError("'refs' holds no reference", cure, file.name, line)
