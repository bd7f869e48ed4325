"""Translating a file into its own format."""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, islice, tee
from pathlib import Path

from anaphor.analysis.translator import best_translations
from anaphor.core.errors import AnaphorError, blamed_on
from anaphor.core.lines import read_lines, shown_name
from anaphor.core.logs import quietly
from anaphor.core.pipes import bursts, is_pipe
from anaphor.core.progress import counted
from anaphor.corpus.files import File, unpacked_name
from anaphor.corpus.layouts.blocks import Block, plain_blocks
from anaphor.corpus.layouts.table import table_blocks
from anaphor.corpus.long_documents import cut_pieces
from anaphor.corpus.one_side import Item, as_turns, read_file_side
from anaphor.corpus.readers.detection import format_of
from anaphor.corpus.readers.formats import PLAIN_TEXT
from anaphor.corpus.readers.lines import document_starts
from anaphor.corpus.readers.sgml import has_segments
from anaphor.corpus.subtitles.write_back import subtitle_blocks
from anaphor.engines.engine import Engine
from anaphor.engines.translation import Translation, mean_score
from anaphor.evaluation.checks import KINDS
from anaphor.text.break_placement import places_like
from anaphor.text.line_checks import line_problem
from anaphor.text.missing_letters import UNWRITTEN
from anaphor.text.sentences import Paragraph

_MOST_COUNTED = 20_000  # blocks, as splitting more would delay the first translation
# Their keys, code and markup would be taken for text.
_UNSUPPORTED = {
    "Markdown": ".md .markdown .mdx",
    "a gettext catalogue": ".po .pot",
    "a file of an application's strings": ".properties .strings .resx .arb .ftl .xlf .xliff",
    "a configuration file": ".yaml .yml .toml .ini",
    "a marked-up document": ".html .htm .tex .rst .adoc .rtf .ipynb",
    "an office document": ".docx .odt .pdf .pptx .xls .xlsx .epub",
    "a format of subtitles other than SubRip, WebVTT and ASS": ".sub .sbv .ttml .dfxp .lrc .smi",
    "source code": ".py .js .java .cpp",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileTranslation:
    """Translates plain text, subtitles or a table's column, and keeps all that is no text. With
    `keep_lines`, a line is one sentence, whatever it holds."""

    engine: Engine
    path: str
    column: str | None = None
    keep_lines: bool = False

    def __iter__(self) -> Iterator[tuple[str, float | None]]:
        """Yield the translated file piece by piece, each with the mean score of its sentences.
        Each line that fails a check is warned of, and a run that translates nothing is an error."""
        _refuse_unsupported(self.path)
        report = _Report(shown_name(self.path), *self._languages)
        for blocks, total in self._parts():
            yield from self._translated(blocks, total, report)
        report.close()

    def _parts(self) -> Iterator[tuple[Iterable[Block], int | None]]:
        """Yield what can be translated at once, with the number of its sentences if known."""
        if _can_be_read_twice(self.path):
            file = File.at(Path(self.path))
            with quietly("anaphor.corpus"):  # a bad line is refused before any work
                blocks = map(self._check, self._blocks(file))
                total = sum(
                    len(self._paragraph(block).sentences) for block in islice(blocks, _MOST_COUNTED)
                )
                is_longer = sum(1 for _ in blocks)
            yield self._blocks(file), None if is_longer else total
        elif is_pipe(self.path):
            for burst in bursts(
                self.path, self._streamed_blocks, lambda block: block.ends_document
            ):
                yield map(self._check, burst), None
        else:
            yield map(self._check, self._streamed_blocks(read_lines(self.path))), None

    @property
    def _languages(self) -> tuple[str, str]:
        src = self.engine.src or "en"
        return src, self.engine.tgt or src

    def _blocks(self, file: File) -> Iterator[Block]:
        src, tgt = self._languages
        kind = format_of(file, src)
        if kind == "table" or self.column:
            return _saved_like(file, table_blocks(file, self.column, src), r"\n\Z")
        if kind == "subtitles":
            blocks = subtitle_blocks(file.lines(), partial(places_like, lang=tgt))
            return _saved_like(file, blocks, r"\n")
        if kind in PLAIN_TEXT or (kind == "sgml" and not has_segments(file)):
            return plain_blocks(file.lines(), document_starts(self.path))
        return _as_plain_text(read_file_side(file, src, "source"))

    def _streamed_blocks(self, lines: Iterator[str]) -> Iterator[Block]:
        """Plain text is known by its first line, or its second after a number, and is not held."""
        start: list[str] = []
        for line in lines:
            start.append(line)
            if "".join(start[:-1]).strip() or not re.fullmatch(r"\s*\d*\s*", line):
                break
        kind = format_of(File.of_lines(shown_name(self.path), start), self._languages[0])
        if kind in PLAIN_TEXT and not self.column:
            return plain_blocks(chain(start, lines))
        return self._blocks(File.of_lines(shown_name(self.path), [*start, *lines]))

    def _paragraph(self, block: Block) -> Paragraph:
        return Paragraph(block.lines, self._languages[0], self.keep_lines)

    def _check(self, block: Block) -> Block:
        """Splitting is slow, and is needed only where the text as a whole is refused."""
        check = self.engine.check_sentence
        with suppress(AnaphorError):
            check(" ".join(block.lines))
            return block
        with blamed_on(shown_name(self.path), block.line):
            for sentence in self._paragraph(block).sentences:
                check(sentence)
        return block

    def _translated(
        self, blocks: Iterable[Block], total: int | None, report: _Report
    ) -> Iterator[tuple[str, float | None]]:
        kept, ahead = tee((block, self._paragraph(block)) for block in blocks)
        spoken = ((block, text) for block, text in ahead if block.ends_document or text.sentences)
        runs = groupby(spoken, lambda pair: pair[0].ends_document)
        texts = (
            ((sentence, block.speaker) for block, text in run for sentence in text.sentences)
            for ends, run in runs
            if not ends
        )
        pieces = chain.from_iterable(
            cut_pieces(str(number), turns, self.engine.reach, self.engine.piece_sentences)
            for number, turns in enumerate(texts, start=1)
        )
        translations = best_translations(
            self.engine, pieces, mends=True, is_split=not self.keep_lines
        )
        if self.path != "-" or not sys.stdin.isatty():  # or it would write over what is typed
            translations = counted(translations, "translating", total)
        for block, paragraph in kept:
            found = [*islice(translations, len(paragraph.sentences))]
            for source, translation in zip(paragraph.sentences, found, strict=True):
                report.add(block.line, source, translation)
            lines = paragraph.refilled(
                [translation.text for translation in found], self._languages[1]
            )
            yield block.write(lines), mean_score(found)
        next(translations, None)  # its warnings come at its end


class _Report:
    """Runs the checks of `compare` on what is about to be printed."""

    def __init__(self, name: str, src: str, tgt: str) -> None:
        self._name, self._languages, self._before = name, (src, tgt), ("", "", "")
        self._has_problems = self._has_translations = False

    def add(self, line: int, source: str, translation: Translation) -> None:
        """Warn of what is wrong with one sentence of a line."""
        texts = translation.text, source, ""
        kind, detail = line_problem(texts, *self._languages, self._before) or ("", "")
        causes = [*map(_loss, translation.lost)]
        if translation.fault:
            causes = [f"the reply is {translation.fault}"]
        elif kind and not (causes and kind == "garbled"):
            causes.append(f"the line is {KINDS[kind]}" + f" ({detail})" * bool(detail))
        for cause in causes:
            log.warning("%s:%d: %s", self._name, line, cause)
        self._before, self._has_problems = texts, self._has_problems or bool(causes)
        self._has_translations |= translation.text not in ("", source) and kind != "untranslated"

    def close(self) -> None:
        """Fail if there were problems, and not one translation."""
        if self._has_problems and not self._has_translations:
            cure = "Check the model and its languages"
            raise AnaphorError("nothing was translated", cure, self._name)


def _refuse_unsupported(path: str) -> None:
    suffix = Path(unpacked_name(Path(path).name)).suffix.lower()
    for name, suffixes in _UNSUPPORTED.items():
        if suffix in suffixes.split():
            cure = "Give its text as plain lines, or as a column of a table"
            raise AnaphorError(f"this is {name} ({suffix}), which is not supported", cure, path)


def _as_plain_text(items: Iterable[Item]) -> Iterator[Block]:
    lines, turns = tee(as_turns(items))
    for block, (_, speaker) in zip(plain_blocks(line for line, _ in lines), turns, strict=True):
        yield replace(block, speaker=speaker)


def _saved_like(file: File, blocks: Iterable[Block], line_end: str) -> Iterator[Block]:
    """Keep a byte-order mark and CRLF, which spreadsheets and players may need."""
    if file.has_byte_order_mark:
        yield Block.as_it_is(1, "\ufeff")
    end = "\r\n" if file.opening().partition("\n")[0].endswith("\r") else "\n"

    def written(block: Block, texts: Sequence[str]) -> str:
        return re.sub(line_end, end, block.write(texts))

    yield from (replace(block, write=partial(written, block)) for block in blocks)


def _loss(lost: str) -> str:
    if lost == UNWRITTEN:
        return f"the model's vocabulary lacks a character of the translation, shown as {lost}"
    return f"the model's vocabulary lacks '{lost}', and its place in the translation is not known"


def _can_be_read_twice(file: str) -> bool:
    """On some systems, opening /dev/stdin again goes on from where the last reader stopped."""
    return file != "-" and Path(file).is_file() and not file.startswith(("/dev/stdin", "/dev/fd/"))
