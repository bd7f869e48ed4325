"""Sentences in one pair of files and their context in another, as ContraPro's script has them."""

from collections.abc import Iterator

from anaphor.core.documents import Document
from anaphor.corpus.files import File
from anaphor.corpus.readers import Reading
from anaphor.corpus.readers.file_pairs import pair_sides
from anaphor.corpus.readers.lines import aligned_lines

Window = tuple[list[str], list[str]]  # the sentences of a source and of its translation


def read_context_files(reading: Reading) -> Iterator[Document]:
    """Make a document of each line and its context, of which only that line is scored."""
    pairs = pair_sides(reading.files, reading.src, reading.tgt)
    by_role = {"context" in src.basename.lower(): (src, tgt) for src, tgt in pairs}
    if not len(pairs) == len(by_role) == 2:
        cure = "Give four files, named like a.text.en, a.text.de, a.context.en and a.context.de"
        raise reading.files[0].error("it is not clear which files hold the context", cure)
    for sources, targets in windows_in(*by_role[False], *by_role[True]):
        yield Document("", sources, targets, context=len(sources) - 1)


def windows_in(src: File, tgt: File, src_context: File, tgt_context: File) -> list[Window]:
    """Each line of text has the same number of context lines, which are empty at a text's start."""
    pairs = list(aligned_lines(src, tgt))
    sources, targets = ([*map(str.strip, file.lines())] for file in (src_context, tgt_context))
    size = len(sources) // max(len(pairs), 1)
    for file, context in ((src_context, sources), (tgt_context, targets)):
        if not size or any(context[size * len(pairs) :]) or len(context) < size * len(pairs):
            raise file.error(
                f"its {len(context)} lines cannot be the context of the {len(pairs)} in {src.name}",
                "Extract the four files again, together",
            )
    before = [slice(size * number, size * (number + 1)) for number in range(len(pairs))]
    return [
        ([*sources[lines], source], [*targets[lines], target])
        for lines, (_, source, target) in zip(before, pairs, strict=True)
    ]
