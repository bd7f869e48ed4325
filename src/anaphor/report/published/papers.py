"""Reading the papers' values, and how the records of our tables find them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from anaphor.core.languages import base_language
from anaphor.core.yaml_files import read_yaml
from anaphor.experiment.schema import language_pair

NO_VALUE = "-"
# A published value that names none of these stands only beside a record that has none either.
_QUALIFIERS = {"setting": "", "subset": ""}


@dataclass(frozen=True)
class Value:
    """`text` is as printed. `key` is what a record must say to stand beside it."""

    text: str
    corpus: str
    key: Mapping[str, str]


@dataclass(frozen=True)
class PublishedTable:
    """`caveats_by_metric` concern only a table of ours that has the metric."""

    columns: Sequence[str] = ()
    rows: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    caveats: Sequence[str] = ()
    caveats_by_metric: Mapping[str, str] = field(default_factory=dict)

    @property
    def values(self) -> list[Value]:
        return [value for row in self.rows.values() for value in row if value.text != NO_VALUE]

    def beside(self, record: Mapping[str, object]) -> Value | None:
        """Return the paper's value for a record of ours: from the same corpus, or else from one of
        the same language pair, and of the same name ("europarl") if there are several."""
        corpus = str(record.get("corpus", ""))
        matches = [
            value
            for value in self.values
            if corpus
            and _pair_of(value.corpus) == _pair_of(corpus)
            and all(_fits(str(record.get(name, "")), wanted) for name, wanted in value.key.items())
        ]
        return max(
            matches,
            key=lambda value: (value.corpus == corpus, value.corpus.partition("-")[0] in corpus),
            default=None,
        )


@dataclass(frozen=True)
class Paper:
    authors: str
    title: str
    tables: Mapping[str, PublishedTable]


@cache
def load_paper(name: str) -> Paper:
    """Read "vu" or "wong", all as text, so that 30.00 keeps its digits."""
    paper = read_yaml(Path(__file__).with_name(f"{name}.yaml"), as_text=True)
    tables = {target: _table(table) for target, table in paper["tables"].items()}
    return Paper(paper["authors"], paper["title"], tables)


def published_table(target: str) -> PublishedTable:
    """Return what either paper prints for a target, which is empty if neither has it."""
    return {**load_paper("vu").tables, **load_paper("wong").tables}.get(target, PublishedTable())


def _pair_of(corpus: str) -> str:
    return "-".join(map(base_language, language_pair(corpus)))


def _table(table: Mapping[str, Any]) -> PublishedTable:
    def value(text: str, key: dict[str, str]) -> Value:
        return Value(text, key.pop("corpus"), key)

    columns = table.get("columns", {})
    rows = {
        label: [
            value(text, _QUALIFIERS | column | key)
            for column, text in zip(columns.values(), texts, strict=True)
        ]
        for label, (key, *texts) in table.get("rows", {}).items()
    }
    return PublishedTable(
        list(columns), rows, table.get("caveats", ()), table.get("caveats_by_metric", {})
    )


def _fits(field: str, wanted: str) -> bool:
    """A setting of 2.0 is one of 2."""
    try:
        return float(field) == float(wanted)
    except ValueError:
        return field == wanted
