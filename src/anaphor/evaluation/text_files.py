"""A test set and its translations that lie in plain files, outside any experiment."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, zip_longest

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError, blamed_on
from anaphor.core.lines import read_lines
from anaphor.corpus.one_side import Item, as_turns, read_side
from anaphor.corpus.pairing import paired
from anaphor.corpus.readers import Role
from anaphor.corpus.readers.lines import document_starts
from anaphor.corpus.shifts import Shift, shifts_from_references, shifts_from_sources
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output, filled_length, fit_file, read_output, without_breaks
from anaphor.evaluation.pronouns.apt import Aligned, count_aligned
from anaphor.text.identification import require_language

_MOST_SHIFTED = 0.1  # of the lines of a source or a further reference


class TextFiles:
    """Files of aligned sentences. A line that is blank in all of them ends a document, and a file
    may leave out all such lines.

    The first reference gives the lines and documents, or without any the source does. `docs` has
    each line's document, as `id` or `domain<TAB>id`, and `alignments` are files of word links.
    Where one of the outputs `beside` has text, a blank reference is an empty one, and no break.

    `documents` is the test set, under the ids that its files give, or else numbered, and `domains`
    has the domain of each, or "". `segments` is all that a metric is given but the hypotheses.
    """

    def __init__(
        self,
        refs: Sequence[str],
        lang: str,
        src: str | None = None,
        src_lang: str = "",
        docs: str | None = None,
        word_list: str | None = None,
        alignments: Sequence[str] = (),
        beside: Sequence[str] = (),
    ) -> None:
        if not (first := refs[0] if refs else src):
            raise AnaphorError("nothing gives the lines and documents", "Give --ref, or else --src")
        side = read_side(first, lang, "reference") if refs else read_side(first, src_lang, "source")
        items = [*side]
        self._names = [item.id for item in items if isinstance(item, Document)]
        self._sizes = _sizes_of(items)
        # Each part of such a document would be resampled as if it stood alone.
        parts = Counter(name for name, _ in groupby(self._names) if name and not docs)
        for name in (name for name in parts if parts[name] > 1):
            cure = "Sort the rows of all files by document, or give each line's own id with --docs"
            raise AnaphorError(f"'{name}' comes back after another document", cure, first)

        files = {first: _lines_of(items)}
        files |= {path: self._read(path, lang, "reference") for path in refs[1:]}
        # It may be the reference's file too, if that holds both languages.
        source = f"the source {src}" if src in refs else src or ""
        if src and refs:
            files[source] = self._read(src, src_lang, "source")
        for path in filter(None, [docs, *alignments]):
            files[path] = [line.strip() for line in read_lines(path)]
        self._read_output = cache(partial(read_output, lang=lang))  # a pipe can be read only once
        outputs = {
            path: _lines_of(self._read_output(path))
            for path in beside
            if not self._sizes or _sizes_of(self._read_output(path)) in ([], self._sizes)
        }
        self._numbers, self._lines = _aligned_lines(files, outputs)

        for path in refs:
            require_language(self._lines[path], lang, "the reference", path)
        require_language(sources := self._lines.get(source, []), src_lang, "the source", src)
        for path in refs[1:]:
            self._refuse_shifts(path, first, shifts_from_references)
        if src and refs:
            self._refuse_shifts(source, first, shifts_from_sources)

        runs = [*self._runs(first, docs)]
        is_named = not docs and len({*self._names} - {""}) == len(runs)
        names = self._names if is_named else [name for _, name, _ in runs]
        references = self._lines[first] if refs else []
        self.domains = [domain for domain, _, _ in runs]
        self.documents = [
            Document(name, sources[rows] or [""] * len(references[rows]), references[rows])
            for name, (*_, rows) in zip(names, runs, strict=False)
        ]
        self.segments = replace(
            Segments.of(self.documents, (), lang, src_lang, word_list),
            sources=sources,
            other_references=[self._lines[path] for path in refs[1:]],
        )

    def output(self, path: str) -> Output:
        """Read a system's translations of the test set."""
        breaks = {*range(self._numbers[-1])} - {*self._numbers}
        names = [document.id for document in self.documents]
        return fit_file(self._read_output(path), path, self.segments, names, breaks)

    def count_apt(
        self, outputs: Mapping[str, Output], alignments: Sequence[str]
    ) -> dict[str, Counted]:
        """Count by given `alignments`: the reference's, and then each output's. Links count the
        words between spaces, so the text is taken as already tokenised."""
        texts = self.segments.references, *(output.lines for output in outputs.values())
        references, *systems = (
            [*self._aligned(lines, path)] for lines, path in zip(texts, alignments, strict=True)
        )
        sources = [line.lower().split() for line in self.segments.sources]
        languages = self.segments.src_lang, self.segments.lang
        return {
            name: count_aligned(sources, system, references, *languages, "given")
            for name, system in zip(outputs, systems, strict=True)
        }

    def _aligned(self, translations: Sequence[str], alignments: str) -> Iterator[Aligned]:
        sides = self._numbers, self.segments.sources, translations, self._lines[alignments]
        for number, *texts in zip(*sides, strict=True):
            with blamed_on(alignments, number + 1):
                yield Aligned.parse(*texts)

    def _read(self, path: str, lang: str, role: Role) -> list[str]:
        items = paired(read_side(path, lang, role), self._names, self._sizes, path)
        sizes = _sizes_of(items)
        pairs = zip(sizes, self._sizes, strict=True) if len(sizes) == len(self._sizes) else ()
        for number, (size, expected) in enumerate(pairs, start=1):
            if size != expected:
                cause = f"document {number} has {size} line(s), and its reference {expected}"
                raise AnaphorError(cause, "Give one line for each sentence", path)
        return _lines_of(items)

    def _refuse_shifts(self, path: str, first: str, find: Callable[..., list[Shift]]) -> None:
        """A shifted output only loses its rank, but these files bear on every score."""
        shifts = find(self._lines[path], self._lines[first])
        if sum(len(shift.rows) for shift in shifts) > _MOST_SHIFTED * len(self._numbers):
            cause = f"from about here on its lines are shifted against those of {first}"
            line = self._numbers[shifts[0].rows.start] + 1
            raise AnaphorError(cause, "Give both one line for each sentence", path, line)

    def _runs(self, first: str, docs: str | None) -> Iterator[tuple[str, str, slice]]:
        """Yield each document's domain, id and rows."""
        starts = [] if docs or self._names else sorted(document_starts(first))

        def key(row: int) -> str:
            line = self._numbers[row]
            return self._lines[docs][row] if docs else str(line - row + bisect(starts, line + 1))

        seen: dict[tuple[str, str], None] = {}
        for label, run in groupby(range(len(self._numbers)), key):
            rows = list(run)
            domain, _, name = (label if docs else str(len(seen) + 1)).rpartition("\t")
            domain, name = domain.strip(), name.strip()
            faults = {
                "the line is not an id, or a domain, a tab and an id": not name or "\t" in domain,
                f"'{name}' comes back after another document": (domain, name) in seen,
                f"'{name}' has two domains": bool(seen) and next(reversed(seen))[1] == name,
            }
            for cause in filter(faults.__getitem__, faults):
                cure = "Give each line its document's id, and each document its own"
                raise AnaphorError(cause, cure, docs, self._numbers[rows[0]] + 1)
            seen[domain, name] = None
            yield domain, name, slice(rows[0], rows[-1] + 1)


def _sizes_of(items: Iterable[Item]) -> list[int]:
    return [len(item.src) for item in items if isinstance(item, Document)]


def _lines_of(items: Iterable[Item]) -> list[str]:
    return [line.strip() for line, _ in as_turns(items)]


def _with_breaks(lines: list[str], layout: Sequence[str]) -> list[str]:
    """Give the layout's blank lines to a file that has just its sentences."""
    breaks = {number for number, line in enumerate(layout) if not line}
    if (found := without_breaks(lines, len(layout) - len(breaks), breaks)) is None:
        return lines
    sentences = iter(found)
    return [line and next(sentences) for line in layout]


def _is_beside(output: Sequence[str], layout: Sequence[str]) -> bool:
    """Whether an output has the layout's lines, but for blank ones at the end. One that has no more
    text than an unbroken layout may be longer only by its own breaks."""
    ours, theirs = filled_length(output), filled_length(layout)
    if all(layout[:theirs]) and sum(map(bool, output)) <= theirs:
        return False
    return ours <= len(layout) and theirs <= len(output)


def _refuse_two_readings(texts: Mapping[str, Sequence[str]]) -> None:
    """Blank lines at the end of one text can make up for breaks that only the other has. The two
    then fit both line by line and without those breaks. Equally many filled lines settle it."""
    if len({sum(map(bool, lines)) for lines in texts.values()}) == 1:
        return
    (short, padded), (long, broken) = sorted(texts.items(), key=lambda text: filled_length(text[1]))
    if filled_length(padded) < (end := filled_length(broken)) <= len(padded):
        for number in (number for number in range(end) if padded[number] and not broken[number]):
            raise AnaphorError(
                f"this blank line may be an empty sentence, or a break that {short} leaves out",
                f"Remove the blank lines at the end of {short}, or give all files the same breaks",
                long,
                number + 1,
            )


def _aligned_lines(
    files: dict[str, list[str]], outputs: Mapping[str, list[str]]
) -> tuple[list[int], dict[str, list[str]]]:
    """Return the numbers of the lines that are not blank in all files, and each file's there.
    The first file is the reference, or the source that stands in for one."""
    path, reference = next(iter(files.items()))
    if not (sentences := sum(map(bool, reference))):
        raise AnaphorError("it holds no sentence", "Check the path, and that it is written", path)
    alike = (lines for lines in files.values() if sum(map(bool, lines)) == sentences)
    layout = next((lines for lines in alike if not all(lines[:sentences])), reference)
    for other in [*files][1:]:
        _refuse_two_readings({path: reference, other: files[other]})
    files = {path: _with_breaks(lines, layout) for path, lines in files.items()}
    test_set = [*map("".join, zip_longest(*files.values(), fillvalue=""))]
    for name, lines in outputs.items():
        _refuse_two_readings({path: test_set, f"the output {name}": lines})
    beside = (lines for lines in outputs.values() if _is_beside(lines, layout))
    texts = *files.values(), *(_with_breaks(lines, test_set) for lines in beside)
    filled = sorted({number for lines in texts for number, line in enumerate(lines) if line})
    shortest, longest = (pick(files, key=lambda path: len(files[path])) for pick in (min, max))
    if len(files[shortest]) <= filled[-1]:
        raise AnaphorError(
            f"it has {len(files[longest])} lines but {shortest} has {len(files[shortest])}",
            "Give every file one line for each sentence",
            longest,
            len(files[shortest]) + 1,
        )
    return filled, {path: [lines[number] for number in filled] for path, lines in files.items()}
