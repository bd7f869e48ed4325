"""Translating a file into its own format."""

from __future__ import annotations

import codecs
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
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.core.logs import quietly
from anaphor.core.pipes import bursts, is_pipe
from anaphor.core.progress import counted
from anaphor.corpus.files import File
from anaphor.corpus.layouts import Block, plain_blocks
from anaphor.corpus.layouts.subtitles import subtitle_blocks
from anaphor.corpus.layouts.table import table_blocks
from anaphor.corpus.long_documents import cut_pieces
from anaphor.corpus.one_side import Item, as_turns, read_file_side, side_format
from anaphor.corpus.readers.detection import opening
from anaphor.corpus.readers.lines import document_starts
from anaphor.engines.engine import Engine
from anaphor.engines.translation import mean_score
from anaphor.text.missing_letters import UNWRITTEN
from anaphor.text.sentences import Paragraph

_MOST_COUNTED = 20_000  # blocks, as splitting more would delay the first translation

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileTranslation:
    """With `keep_lines`, a line is one sentence, whatever it holds."""

    engine: Engine
    path: str
    column: str | None = None
    keep_lines: bool = False

    def __iter__(self) -> Iterator[tuple[str, float | None]]:
        """Yield the translated file piece by piece, each with the mean score of its sentences."""
        if _can_be_read_twice(self.path):
            file = File.at(Path(self.path))
            with quietly("anaphor.corpus"):  # a bad line is refused before any work
                blocks = map(self._check, self._blocks(file))
                total = sum(
                    len(self._paragraph(e).sentences) for e in islice(blocks, _MOST_COUNTED)
                )
                is_longer = sum(1 for _ in blocks)
            yield from self._translated(self._blocks(file), None if is_longer else total)
        elif is_pipe(self.path):
            for burst in bursts(self.path, self._streamed_blocks, lambda e: e.ends_document):
                yield from self._translated(map(self._check, burst))
        else:
            streamed = self._streamed_blocks(read_lines(self.path))
            yield from self._translated(map(self._check, streamed))

    @property
    def _name(self) -> str:
        return "<stdin>" if self.path == "-" else self.path

    @property
    def _languages(self) -> tuple[str, str]:
        src = self.engine.src or "en"
        return src, self.engine.tgt or src

    def _blocks(self, file: File) -> Iterator[Block]:
        (src, tgt), kind = self._languages, side_format(file)
        if kind == "table" or self.column:
            return _saved_like(file, table_blocks(file, self.column, src), r"\n\Z")
        if kind == "subtitles":
            return _saved_like(file, subtitle_blocks(file.lines(), tgt), r"\n")
        if kind == "lines" or (kind == "sgml" and "<seg" not in opening(file).lower()):
            return plain_blocks(file.lines(), document_starts(self.path))
        return _as_plain_text(read_file_side(file, src, "source"))

    def _streamed_blocks(self, lines: Iterator[str]) -> Iterator[Block]:
        """Plain text is known by its first line, or its second after a number, and is not held."""
        start: list[str] = []
        for line in lines:
            start.append(line)
            if "".join(start[:-1]).strip() or not re.fullmatch(r"\s*\d*\s*", line):
                break
        if side_format(File.of_lines(self._name, start)) == "lines" and not self.column:
            return plain_blocks(chain(start, lines))
        return self._blocks(File.of_lines(self._name, [*start, *lines]))

    def _paragraph(self, block: Block) -> Paragraph:
        return Paragraph(block.lines, self._languages[0], self.keep_lines)

    def _check(self, block: Block) -> Block:
        """Splitting is slow, and is needed only where the text as a whole is refused."""
        check = self.engine.check_sentence
        with suppress(AnaphorError):
            check(" ".join(block.lines))
            return block
        try:
            for sentence in self._paragraph(block).sentences:
                check(sentence)
        except AnaphorError as error:
            raise AnaphorError(error.cause, error.cure, self._name, block.line) from error
        return block

    def _translated(
        self, blocks: Iterable[Block], total: int | None = None
    ) -> Iterator[tuple[str, float | None]]:
        kept, ahead = tee((block, self._paragraph(block)) for block in blocks)
        spoken = (each for each in ahead if each[0].ends_document or each[1].sentences)
        runs = groupby(spoken, lambda each: each[0].ends_document)
        texts = (
            ((sentence, block.speaker) for block, text in run for sentence in text.sentences)
            for ends, run in runs
            if not ends
        )
        pieces = chain.from_iterable(
            cut_pieces(str(number), turns, self.engine.reach, self.engine.piece_sentences)
            for number, turns in enumerate(texts, start=1)
        )
        translations = best_translations(self.engine, pieces, is_split=not self.keep_lines)
        if self.path != "-" or not sys.stdin.isatty():  # or it would write over what is typed
            translations = counted(translations, "translating", total)
        for block, paragraph in kept:
            own = [*islice(translations, len(paragraph.sentences))]
            for lost in (lost for each in own for lost in each.lost):
                log.warning("%s:%d: %s", self._name, block.line, _loss(lost))
            lines = paragraph.refilled([each.text for each in own], self._languages[1])
            yield block.write(lines), mean_score(own)
        next(translations, None)  # its warnings come at its end


def _as_plain_text(items: Iterable[Item]) -> Iterator[Block]:
    lines, turns = tee(as_turns(items))
    for block, (_, speaker) in zip(plain_blocks(line for line, _ in lines), turns, strict=True):
        yield replace(block, speaker=speaker)


def _saved_like(file: File, blocks: Iterable[Block], line_end: str) -> Iterator[Block]:
    """Keep a byte-order mark and CRLF, which spreadsheets and players may need."""
    if file.head().startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield Block.as_it_is(1, "\ufeff")
    end = "\r\n" if opening(file).partition("\n")[0].endswith("\r") else "\n"

    def written(block: Block, texts: Sequence[str]) -> str:
        return re.sub(line_end, end, block.write(texts))

    yield from (replace(each, write=partial(written, each)) for each in blocks)


def _loss(lost: str) -> str:
    if lost == UNWRITTEN:
        return f"the model's vocabulary lacks a character of the translation, shown as {lost}"
    return f"the model's vocabulary lacks '{lost}', and its place in the translation is not known"


def _can_be_read_twice(file: str) -> bool:
    """On some systems, opening /dev/stdin again goes on from where the last reader stopped."""
    return file != "-" and Path(file).is_file() and not file.startswith(("/dev/stdin", "/dev/fd/"))
