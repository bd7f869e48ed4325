import pytest

from anaphor import AnaphorError
from anaphor.corpus.sources import Source, read_source

FILES = {
    "x.context.de": "\nA\nA\nB\n",
    "x.text.en": "b\nc\n",
    "x.context.en": "\na\na\nb\n",
    "x.text.de": "B\nC\n",
}


def test_each_line_gets_its_context_and_is_scored_alone(read, tmp_path):
    expected = [("1", ["", "a", "b"], ["", "A", "B"]), ("2", [*"abc"], [*"ABC"])]
    assert read(FILES, format="context-files") == expected
    source = Source((str(tmp_path),), "context-files")
    assert [[*each.scored] for each in read_source(source, [tmp_path], "en", "de")] == [[2], [2]]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"x.text.en": "b\n", "x.text.de": "B\n"}, "which files hold the context"),
        (FILES | {"x.context.de": "A\nA\nB\n"}, "its 3 lines cannot be the context of the 2"),
    ],
)
def test_files_that_do_not_fit_are_refused(read, files, cause):
    with pytest.raises(AnaphorError, match=cause):
        read(files, format="context-files")
