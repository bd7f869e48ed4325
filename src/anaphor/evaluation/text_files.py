"""A test set and its translations that lie in plain files, outside any experiment."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.corpus.one_side import as_turns, read_side
from anaphor.corpus.pairing import paired
from anaphor.corpus.readers import Role
from anaphor.corpus.readers.lines import document_starts
from anaphor.corpus.shifts import shifts_from_references, shifts_from_sources
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output, without_breaks
from anaphor.evaluation.pronouns.alignment import parse_links
from anaphor.evaluation.pronouns.apt import APT, Aligned, count_aligned
from anaphor.text.identification import require_language

_MOST_SHIFTED = 0.1  # of the lines of a source or a further reference


class TextFiles:
    """Files of aligned sentences. A line that is blank in all of them ends a document, and a file
    may leave out all such lines.

    The first reference gives the lines and documents, or without any the source does. `alignments`
    are the reference's, then each system's. `docs` has each line's document, as `id` or
    `domain<TAB>id`.
    """

    def __init__(
        self,
        systems: Sequence[str],
        refs: Sequence[str],
        lang: str,
        src: str | None = None,
        src_lang: str = "",
        alignments: Sequence[str] = (),
        word_list: str | None = None,
        docs: str | None = None,
    ) -> None:
        if not (first := refs[0] if refs else src):
            raise AnaphorError("nothing gives the lines and documents", "Give --ref, or else --src")
        if alignments and len(alignments) != 1 + len(systems):
            raise AnaphorError(
                f"{1 + len(systems)} files are scored, but {len(alignments)} have alignments",
                "Give --alignments for the reference, again for the hypothesis, then any baseline",
            )
        self._first, self._refs, self._src = first, refs, src
        self._lang, self._src_lang = lang, src_lang
        self._alignments, self._word_list, self._docs = alignments, word_list, docs
        side = read_side(first, lang, "reference") if refs else read_side(first, src_lang, "source")
        items = [*side]
        self._names = [item.id for item in items if isinstance(item, Document)]
        self._sizes = [len(item.src) for item in items if isinstance(item, Document)]
        # Each part of such a document would be resampled as if it stood alone.
        runs = Counter(name for name, _ in groupby(self._names) if name and not docs)
        for name in (name for name, parts in runs.items() if parts > 1):
            cure = "Sort the rows of all files by document, or give each line's own id with --docs"
            raise AnaphorError(f"'{name}' comes back after another document", cure, first)
        self._starts = set() if docs or self._names else document_starts(first)
        files = {first: [line.strip() for line, _ in as_turns(items)]}
        files |= {path: self._read(path, lang, "reference") for path in refs[1:]}
        # One table may hold the reference and an output too.
        self._systems = [f"the output {path}" if path in files else path for path in systems]
        for name, path in zip(self._systems, systems, strict=True):
            files[name] = self._read(path, lang, "output")
        if src and refs:
            # It may be the reference's file too, if that holds both languages.
            self._src = f"the source {src}" if src in files else src
            files[self._src] = self._read(src, src_lang, "source")
        for path in filter(None, [docs, *alignments]):
            files[path] = [line.strip() for line in read_lines(path)]
        # An output's blank lines mark no documents: a test must not depend on who takes it.
        test_set = (lines for path, lines in files.items() if path not in self._systems)
        self._has_breaks = not all(all(lines[: sum(map(bool, lines))]) for lines in test_set)
        self._numbers, self._lines = _aligned_lines(files)
        for path in refs:
            require_language(self._lines[path], lang, "the reference", path)
        if self._src:
            require_language(self._lines[self._src], src_lang, "the source", src)
        if refs:
            self._refuse_shifts()

    @cached_property
    def segments(self) -> Segments:
        """All that a metric is given but the hypotheses."""
        return replace(
            Segments.of(self.documents, (), self._lang, self._src_lang, self._word_list),
            sources=self._lines[self._src] if self._src else (),
            other_references=[self._lines[path] for path in self._refs[1:]],
        )

    @property
    def outputs(self) -> list[Output]:
        """Those of `systems`, in order."""
        return [Output(self._lines[path]) for path in self._systems]

    @property
    def breaks(self) -> set[int]:
        """The numbers of the blank lines between documents."""
        return {*range(self._numbers[-1])} - {*self._numbers}

    @cached_property
    def documents(self) -> list[Document]:
        """The test set, under the ids that its files give, or else numbered."""
        references = self._lines[self._first] if self._refs else []
        sources = self._lines[self._src] if self._src else [""] * len(references)
        runs = [*self._runs()]
        is_named = not self._docs and len({*self._names} - {""}) == len(runs)
        names = self._names if is_named else [name for _, name, _ in runs]
        return [
            Document(name, sources[rows], references[rows])
            for name, (*_, rows) in zip(names, runs, strict=False)
        ]

    @property
    def domains(self) -> list[str]:
        """Of each document, or "" where none is given."""
        return [domain for domain, _, _ in self._runs()]

    def count_apt(self) -> list[Counted]:
        """Return each system's counts by the given alignments. Links count the words between
        spaces, so the text is taken as already tokenised."""
        if APT.why_not and (reason := APT.why_not(self._src_lang, self._lang)):
            return [Counted.absent(reason)] * len(self._systems)
        sources = [line.lower().split() for line in self._lines[str(self._src)]]
        references, *systems = (
            [self._aligned(source, text, links, row) for row, source in enumerate(sources)]
            for text, links in zip([self._first, *self._systems], self._alignments, strict=True)
        )
        return [
            count_aligned(sources, system, references, self._src_lang, self._lang, "given")
            for system in systems
        ]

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
        for path in filter(None, [*self._refs[1:], self._src]):
            find = shifts_from_sources if path == self._src else shifts_from_references
            shifts = find(self._lines[path], self._lines[self._first])
            if sum(len(shift.rows) for shift in shifts) > _MOST_SHIFTED * len(self._numbers):
                cause = f"from about here on its lines are shifted against those of {self._first}"
                line = self._numbers[shifts[0].rows.start] + 1
                raise AnaphorError(cause, "Give both one line for each sentence", path, line)

    def _runs(self) -> Iterator[tuple[str, str, slice]]:
        """Yield each document's domain, id and rows."""
        starts = sorted(self._starts)

        def key(row: int) -> str:
            if self._docs:
                return self._lines[self._docs][row]
            line = self._numbers[row] if self._has_breaks else row
            return str(line - row + bisect_right(starts, line + 1))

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
    The first file is the reference, or the source that stands in for one."""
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
