"""Translating a file into its own format."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice, tee
from pathlib import Path

from anaphor.analysis.translator import Translator
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.core.logs import quietly
from anaphor.core.pipes import bursts, is_pipe
from anaphor.corpus.files import File, open_files
from anaphor.corpus.layouts import Block, plain_blocks
from anaphor.corpus.layouts.subtitles import are_subtitles, subtitle_blocks
from anaphor.corpus.layouts.table import table_blocks
from anaphor.corpus.one_side import PLAIN, as_lines, read_side, side_format
from anaphor.engines.engine import Options
from anaphor.engines.limits import mean_score
from anaphor.text.missing_letters import UNWRITTEN
from anaphor.text.sentences import Paragraph

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileTranslation:
    """With `keep_lines`, a line is one sentence, whatever it holds."""

    translator: Translator
    options: Options
    path: str
    column: str | None = None
    keep_lines: bool = False

    def __iter__(self) -> Iterator[tuple[str, float | None]]:
        """Yield the translated file piece by piece, each with the mean score of its sentences."""
        if _can_be_read_twice(self.path):
            blocks = self._reader()
            with quietly("anaphor.corpus"):  # a bad line is refused before any work
                deque(self._checked(blocks()), maxlen=0)
            yield from self._translated(blocks())
        elif self.column:
            yield from self._translated(self._spooled_table())
        elif not is_pipe(self.path):
            yield from self._translated(self._text_blocks(read_lines(self.path)))
        else:
            for burst in bursts(self.path, self._text_blocks, lambda e: e.ends_document):
                yield from self._translated(burst)

    @property
    def _name(self) -> str:
        return "<stdin>" if self.path == "-" else self.path

    @property
    def _languages(self) -> tuple[str, str]:
        engine = self.translator.engine
        return engine.src or "en", engine.tgt or engine.src or "en"

    def _reader(self) -> Callable[[], Iterator[Block]]:
        file, lang = File.at(Path(self.path)), self._languages[0]
        kind = side_format(file)
        if kind == "table" or self.column:
            return lambda: table_blocks(file, self.column, lang)
        if kind in PLAIN:
            return lambda: self._text_blocks(read_lines(self.path))
        return lambda: plain_blocks(as_lines(read_side(self.path, lang, "source")))

    def _spooled_table(self) -> Iterator[Block]:
        with open_files([self.path]) as files:
            yield from table_blocks(files[0], self.column, self._languages[0])

    def _text_blocks(self, lines: Iterator[str]) -> Iterator[Block]:
        """Only a line that may start subtitles waits for the next."""
        opening = [*islice(lines, 1)]
        while opening and len(opening) < 5 and not opening[-1].strip().lstrip("0123456789"):
            if not (following := [*islice(lines, 1)]):
                break
            opening += following
        if are_subtitles(opening):
            return subtitle_blocks(chain(opening, lines), self._languages[1])
        return plain_blocks(chain(opening, lines))

    def _checked(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, Paragraph]]:
        for block in blocks:
            paragraph = Paragraph(block.lines, self._languages[0], self.keep_lines)
            try:
                for sentence in paragraph.sentences:
                    self.translator.engine.check_sentence(sentence)
            except AnaphorError as error:
                raise AnaphorError(error.cause, error.cure, self._name, block.line) from error
            yield block, paragraph

    def _translated(self, blocks: Iterable[Block]) -> Iterator[tuple[str, float | None]]:
        kept, ahead = tee(self._checked(blocks))
        spoken = (each for each in ahead if each[0].ends_document or each[1].sentences)
        runs = groupby(spoken, lambda each: each[0].ends_document)
        texts = ((e for _, own in run for e in own.sentences) for ends, run in runs if not ends)
        translations = self.translator.stream(texts, self.options)
        for block, paragraph in kept:
            own = [*islice(translations, len(paragraph.sentences))]
            for lost in (lost for each in own for lost in each.lost):
                log.warning("%s:%d: %s", self._name, block.line, _loss(lost))
            lines = paragraph.refilled([each.text for each in own], self._languages[1])
            yield block.write(lines), mean_score(own)
        next(translations, None)  # its warnings come at its end


def _loss(lost: str) -> str:
    if lost == UNWRITTEN:
        return f"the model's vocabulary lacks a character of the translation, shown as {lost}"
    return f"the model's vocabulary lacks '{lost}', and its place in the translation is not known"


def _can_be_read_twice(file: str) -> bool:
    """On some systems, opening /dev/stdin again goes on from where the last reader stopped."""
    return file != "-" and Path(file).is_file() and not file.startswith(("/dev/stdin", "/dev/fd/"))
