"""Scoring translations that lie in plain files, outside any experiment."""

from __future__ import annotations

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.corpus.one_side import as_turns, read_side
from anaphor.corpus.pairing import paired
from anaphor.corpus.readers.lines import document_starts
from anaphor.corpus.readers.text_column import Role
from anaphor.evaluation import METRICS, count_outputs, prepared
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output, without_breaks
from anaphor.evaluation.pronouns.alignment import parse_links
from anaphor.evaluation.pronouns.apt import Aligned, count_aligned
from anaphor.evaluation.shifts import shifts_from_references, shifts_from_sources
from anaphor.text.identification import require_language

_MOST_SHIFTED = 0.1  # of the lines of a source or a further reference

log = logging.getLogger(__name__)


class TextFiles:
    """Files of aligned sentences. A line that is blank in all of them ends a document, and a file
    may leave out all such lines.

    `train` is a corpus's two sides. `alignments` are the reference's, then each system's. `docs`
    has each line's document, as `id` or `domain<TAB>id`.
    """

    def __init__(
        self,
        systems: Sequence[str],
        refs: Sequence[str],
        lang: str,
        src: str | None = None,
        src_lang: str = "",
        train: tuple[str, str] | None = None,
        alignments: Sequence[str] = (),
        word_list: str | None = None,
        docs: str | None = None,
    ) -> None:
        if train and not src_lang:
            raise AnaphorError("the language of --train's source is not known", "Give --src-lang")
        if alignments and len(alignments) != 1 + len(systems):
            raise AnaphorError(
                f"{1 + len(systems)} files are scored, but {len(alignments)} have alignments",
                "Give --alignments for the reference, again for the hypothesis, then any baseline",
            )
        self._src, self._train = src, train
        self._ref, *self._other_refs = refs
        self._lang, self._src_lang = lang, src_lang
        self._alignments, self._word_list, self._docs = alignments, word_list, docs
        reference = [*read_side(self._ref, lang, "reference")]
        self._names = [item.id for item in reference if isinstance(item, Document)]
        self._sizes = [len(item.src) for item in reference if isinstance(item, Document)]
        # Each part of such a document would be resampled as if it stood alone.
        runs = Counter(name for name, _ in groupby(self._names) if name and not docs)
        for name in (name for name, parts in runs.items() if parts > 1):
            cure = "Sort the rows of all files by document, or give each line's own id with --docs"
            raise AnaphorError(f"'{name}' comes back after another document", cure, self._ref)
        self._starts = set() if docs or self._names else document_starts(self._ref)
        files = {self._ref: [line.strip() for line, _ in as_turns(reference)]}
        files |= {path: self._read(path, lang, "reference") for path in self._other_refs}
        # One table may hold the reference and an output too.
        self._systems = [f"the output {path}" if path in files else path for path in systems]
        for name, path in zip(self._systems, systems, strict=True):
            files[name] = self._read(path, lang, "output")
        if src:
            # It may be the reference's file too, if that holds both languages.
            self._src = f"the source {src}" if src in files else src
            files[self._src] = self._read(src, src_lang, "source")
        for path in filter(None, [docs, *alignments]):
            files[path] = [line.strip() for line in read_lines(path)]
        self._numbers, self._lines = _aligned_lines(files)
        for path in refs:
            require_language(self._lines[path], lang, "the reference", path)
        if self._src:
            require_language(self._lines[self._src], src_lang, "the source", src)
        self._refuse_shifts()

    def count(self, name: str, model: str | None, device: str) -> list[Counted]:
        """Return each system's counts. The metric is prepared once for all of them."""
        metric = METRICS[name]
        if metric.reads_sources and not (self._src and (self._src_lang or not metric.why_not)):
            raise AnaphorError(f"{metric.label} reads the sources too", "Give --src and --src-lang")
        if metric.why_not and (reason := metric.why_not(self._src_lang, self._lang)):
            raise AnaphorError(reason, f"Check the languages, or leave out '{name}'")
        if name == "apt" and self._alignments:
            return self._count_with_given_alignments()
        if name == "crc" and model and not self._train:
            log.warning("CRC's ranker learns from the references that it judges; give --train")
        segments = replace(self.segments, model=model, device=device)
        with prepared(name, segments, self._training) as ready:
            return count_outputs(name, ready, [self._lines[path] for path in self._systems])

    @cached_property
    def segments(self) -> Segments:
        """All that a metric is given but the hypotheses."""
        return replace(
            Segments.of(self.documents, (), self._lang),
            sources=self._lines[self._src] if self._src else (),
            other_references=[self._lines[path] for path in self._other_refs],
            src_lang=self._src_lang,
            word_list=self._word_list,
        )

    @property
    def outputs(self) -> list[Output]:
        return [Output(self._lines[path]) for path in self._systems]

    @property
    def breaks(self) -> set[int]:
        """The numbers of the blank lines between documents."""
        return {*range(self._numbers[-1])} - {*self._numbers}

    @cached_property
    def documents(self) -> list[Document]:
        references = self._lines[self._ref]
        sources = self._lines[self._src] if self._src else [""] * len(references)
        runs = [*self._runs()]
        is_named = not self._docs and len({*self._names} - {""}) == len(runs)
        names = self._names if is_named else [name for _, name, _ in runs]
        return [
            Document(name, sources[own], references[own])
            for name, (*_, own) in zip(names, runs, strict=False)
        ]

    @property
    def domains(self) -> list[str]:
        """Of each document, or "" where none is given."""
        return [domain for domain, _, _ in self._runs()]

    def _read(self, path: str, lang: str, role: Role) -> list[str]:
        items = paired(read_side(path, lang, role), self._names, self._sizes, path)
        sizes = [len(item.src) for item in items if isinstance(item, Document)]
        pairs = zip(sizes, self._sizes, strict=True) if len(sizes) == len(self._sizes) else ()
        for number, (size, expected) in enumerate(pairs, start=1):
            if size != expected:
                cause = f"document {number} has {size} line(s), and its reference {expected}"
                raise AnaphorError(cause, "Give one line for each sentence", path)
        return [line.strip() for line, _ in as_turns(items)]

    def _refuse_shifts(self) -> None:
        """A shifted output only loses its rank, but these files bear on every score."""
        finders = dict.fromkeys(self._other_refs, shifts_from_references)
        for path, find in (
            finders | ({self._src: shifts_from_sources} if self._src else {})
        ).items():
            shifts = find(self._lines[path], self._lines[self._ref])
            if sum(len(shift.rows) for shift in shifts) > _MOST_SHIFTED * len(self._numbers):
                cause = f"from about here on its lines are shifted against those of {self._ref}"
                line = self._numbers[shifts[0].rows.start] + 1
                raise AnaphorError(cause, "Give both one line for each sentence", path, line)

    def _runs(self) -> Iterator[tuple[str, str, slice]]:
        """Yield each document's domain, id and rows."""

        starts = sorted(self._starts)

        def key(row: int) -> str:
            if self._docs:
                return self._lines[self._docs][row]
            return str(self._numbers[row] - row + bisect_right(starts, self._numbers[row] + 1))

        seen: dict[tuple[str, str], None] = {}
        for label, run in groupby(range(len(self._numbers)), key):
            rows = list(run)
            domain, _, name = (label if self._docs else str(len(seen) + 1)).rpartition("\t")
            domain, name = domain.strip(), name.strip()
            faults = {
                "the line is not an id, or a domain, a tab and an id": not name or "\t" in domain,
                f"'{name}' comes back after another document": (domain, name) in seen,
                f"'{name}' has two domains": bool(seen) and next(reversed(seen))[1] == name,
            }
            for cause in filter(faults.__getitem__, faults):
                cure = "Give each line its document's id, and each document its own"
                raise AnaphorError(cause, cure, self._docs, self._numbers[rows[0]] + 1)
            seen[domain, name] = None
            yield domain, name, slice(rows[0], rows[-1] + 1)

    def _training(self) -> Iterable[Document]:
        from anaphor.corpus.sources import Source, read_source

        if not self._train:
            return self.documents
        return read_source(Source(self._train), self._train, self._src_lang, self._lang)

    def _count_with_given_alignments(self) -> list[Counted]:
        """Links count the words between spaces, so the text is taken as already tokenised."""
        sources = [line.lower().split() for line in self._lines[str(self._src)]]
        references, *systems = (
            [self._aligned(source, text, links, row) for row, source in enumerate(sources)]
            for text, links in zip([self._ref, *self._systems], self._alignments, strict=True)
        )
        return [
            count_aligned(sources, each, references, self._src_lang, self._lang, "given")
            for each in systems
        ]

    def _aligned(self, source: Sequence[str], text: str, alignments: str, row: int) -> Aligned:
        words, line = self._lines[text][row].lower().split(), self._numbers[row] + 1
        try:
            links = parse_links(self._lines[alignments][row])
        except AnaphorError as error:
            raise AnaphorError(error.cause, error.cure, alignments, line) from None
        for i, j in sorted(links):
            if i >= len(source) or j >= len(words):
                raise AnaphorError(
                    f"the link {i}-{j} lies outside the {len(source)} words of {self._src} "
                    f"or the {len(words)} of {text}",
                    "Give the tokenised text that was aligned, and the reference's links first",
                    alignments,
                    line,
                )
        return Aligned(words, links)


def _with_breaks(lines: list[str], layout: Sequence[str]) -> list[str]:
    """Give the layout's blank lines to a file that has just its sentences."""
    breaks = {number for number, line in enumerate(layout) if not line}
    if (found := without_breaks(lines, len(layout) - len(breaks), breaks)) is None:
        return lines
    sentences = iter(found)
    return [line and next(sentences) for line in layout]


def _aligned_lines(files: dict[str, list[str]]) -> tuple[list[int], dict[str, list[str]]]:
    """Return the numbers of the lines that are not blank in all files, and each file's there.
    The first file is the reference."""
    path, reference = next(iter(files.items()))
    if not (sentences := sum(map(bool, reference))):
        raise AnaphorError("it holds no sentence", "Check the path, and that it is written", path)
    alike = (lines for lines in files.values() if sum(map(bool, lines)) == sentences)
    layout = next((lines for lines in alike if not all(lines[:sentences])), reference)
    files = {path: _with_breaks(lines, layout) for path, lines in files.items()}
    filled = sorted(
        {number for lines in files.values() for number, line in enumerate(lines) if line}
    )
    shortest, longest = (pick(files, key=lambda path: len(files[path])) for pick in (min, max))
    if len(files[shortest]) <= filled[-1]:
        raise AnaphorError(
            f"it has {len(files[longest])} lines but {shortest} has {len(files[shortest])}",
            "Give every file one line for each sentence",
            longest,
            len(files[shortest]) + 1,
        )
    return filled, {path: [lines[number] for number in filled] for path, lines in files.items()}
