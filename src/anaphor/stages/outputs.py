"""A row whose translations were made elsewhere."""

from anaphor.core.atomic import write_text
from anaphor.corpus.stored import read_documents
from anaphor.evaluation.metric import Segments
from anaphor.evaluation.outputs import fit_output


def read_output(file: str, documents: str, lang: str, output: str) -> None:
    """Write the translations in `file`, of any format, as a line for each test sentence."""
    test_set = [*read_documents(documents)]
    segments = Segments.of(test_set, (), lang)
    found = fit_output(file, segments, names=[document.id for document in test_set])
    write_text(output, "".join(f"{line}\n" for line in found.lines))
