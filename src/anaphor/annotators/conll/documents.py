"""Reading CoNLL documents, and writing them back with other clusters."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from anaphor.annotators.conll.brackets import BracketReader, brackets_by_token
from anaphor.annotators.conll.files import Paths, conll_files, document_name
from anaphor.annotators.conll.sentences import infer_sentences
from anaphor.core.documents import Clusters, Passage
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines

_BEGIN = re.compile(r"#\s*(?:begin document|newdoc(?:\s+id\s*=)?)(.*)", re.IGNORECASE)
_NAME_AND_PART = re.compile(r"\((.*)\);?\s*(?:part\s+(\d+))?")
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_BRACKETS = re.compile(r"-|\(\d[\d()|]*|\d+\)[\d()|]*")
_HASH_AS_WORD = re.compile(rf"#\S*\s+(_|{_BRACKETS.pattern})")
_LAST_CELL = re.compile(r"\S+\s*$")
_NO_MENTION = ("-", "_", "*")
_ENTITY = "Entity="

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ConllDocument:
    """A passage, its clusters (those of one mention too) and the lines that it was read from.

    A document that is not `named` by its header takes its id from its file's name.
    """

    passage: Passage
    clusters: Clusters
    named: bool
    path: Path
    first_line: int
    lines: Sequence[str]


@dataclass(frozen=True)
class _Row:
    """A line of columns. CoNLL-U's contractions and empty nodes have no `word`."""

    word: str | None
    brackets: str
    columns: int
    conllu: bool


def read_conll(paths: Paths) -> Iterator[ConllDocument]:
    """Yield the documents of files or folders, or of standard input for "-"."""
    for path in conll_files(paths):
        for index, (first_line, lines) in enumerate(_cut_documents(path)):
            unnamed = document_name(path) + (f"-{index + 1}" if index else "")
            yield _parse_document(lines, path, first_line, unnamed)


def format_conll(document: ConllDocument, clusters: Clusters) -> str:
    """Return the document's own lines, with `clusters` in place of those that it had."""
    brackets = brackets_by_token(clusters)
    lines, token = [], 0
    for line in document.lines:
        if row := _parse_row(line):
            cell = [] if row.word is None else brackets.get(token, [])
            line = _with_entities(line, cell) if row.conllu else _with_last_cell(line, cell)
            token += row.word is not None
        lines.append(f"{line}\n")
    return "".join(lines)


def _cut_documents(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each document's lines and the number of the first. Headers are optional."""
    lines: list[str] = []
    first_line, begun = 1, False
    for number, line in enumerate(read_lines(path), start=1):
        is_header = bool(_BEGIN.match(line.lstrip()))
        if is_header and begun:
            yield first_line, lines
            first_line, lines = number, []
        begun = begun or is_header or _parse_row(line) is not None
        lines.append(line)
    if begun:
        yield first_line, lines
    else:
        logger.warning("%s holds no document", path)


def _parse_document(lines: list[str], path: Path, first_line: int, unnamed: str) -> ConllDocument:
    name, tokens, first_row = "", 0, None
    sentences: list[list[str]] = [[]]
    brackets = BracketReader(path)
    for number, line in enumerate(lines, start=first_line):
        if row := _parse_row(line):
            first_row = first_row or row
            _check_columns(row, first_row, path, number)
            words = [] if row.word is None else [row.word]
            brackets.add(row.brackets, (tokens, tokens + len(words)), number)
            sentences[-1] += words
            tokens += len(words)
        elif header := _BEGIN.match(line.lstrip()):
            name = _header_name(header[1].strip())
        elif not line.strip():
            sentences.append([])
    sentences = [sentence for sentence in sentences if sentence]
    if len(sentences) == 1 and first_row and not first_row.conllu:
        sentences = infer_sentences(sentences[0])
    passage = Passage(name or unnamed, sentences)
    return ConllDocument(passage, brackets.clusters(), bool(name), path, first_line, lines)


def _header_name(text: str) -> str:
    """Turn `(bc/cnn_01); part 002` into `bc/cnn_01:2`."""
    if match := _NAME_AND_PART.fullmatch(text):
        return f"{match[1]}:{int(match[2])}" if match[2] else match[1]
    return text


def _parse_row(line: str) -> _Row | None:
    """Return None for a comment or a blank line."""
    line = line.strip()
    if not line or (line.startswith("#") and not _HASH_AS_WORD.fullmatch(line)):
        return None
    cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
    if len(cells) == 10 and _CONLLU_ID.fullmatch(cells[0]) and not _BRACKETS.fullmatch(cells[9]):
        entities = (item for item in cells[9].split("|") if item.startswith(_ENTITY))
        word = cells[1] if cells[0].isdigit() else None
        return _Row(word, next(entities, "").removeprefix(_ENTITY), len(cells), conllu=True)
    word = cells[3 if len(cells) > 4 else len(cells) - 2]
    return _Row(word, "" if cells[-1] in _NO_MENTION else cells[-1], len(cells), conllu=False)


def _check_columns(row: _Row, first: _Row, path: Path, line: int) -> None:
    # CoNLL-2012 has a column for each predicate, so its sentences differ in width.
    same_layout = row.conllu == first.conllu and min(row.columns, 5) == min(first.columns, 5)
    if row.columns < 2 or not same_layout:
        raise AnaphorError(
            f"this line has {row.columns} column(s), which does not fit the document's layout",
            "Give every word a line, with the word and its brackets in columns of their own",
            path,
            line,
        )


def _with_last_cell(line: str, brackets: list[str]) -> str:
    return _LAST_CELL.sub("|".join(brackets) or "-", line)


def _with_entities(line: str, brackets: list[str]) -> str:
    before, _, misc = line.rstrip().rpartition("\t")
    items = [item for item in misc.split("|") if item != "_" and not item.startswith(_ENTITY)]
    if brackets:
        items.insert(0, _ENTITY + "".join(brackets))
    return f"{before}\t{'|'.join(items) or '_'}"
