import json

import pytest

TEXT = "Anna bought a lamp.\nShe likes it.\n\n?\n"
RECORDS = [
    {
        "id": "1",
        "tokens": ["Anna", "bought", "a", "lamp", ".", "She", "likes", "it", "."],
        "clusters": [[[0, 1], [5, 6]], [[2, 4], [7, 8]]],
    },
    {"id": "2", "tokens": ["?"], "clusters": []},
]


@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n").replace(" ", " \xa0")]
)
def test_prints_a_record_for_each_document(anaphor, text):
    result = anaphor("annotate", stdin=text)
    assert [json.loads(line) for line in result.out.splitlines()] == RECORDS


def test_its_output_serves_the_file_annotator(anaphor, tmp_path):
    clusters = tmp_path / "clusters.jsonl"
    clusters.write_text(anaphor("annotate", stdin=TEXT).out)
    again = anaphor("annotate", "--annotator", "file", "--annotator-path", clusters, stdin=TEXT)
    assert [json.loads(line) for line in again.out.splitlines()] == RECORDS


def test_another_language_is_refused(anaphor):
    result = anaphor("annotate", "--lang", "de", stdin="Anna lacht.\n")
    assert (result.code, result.out) == (2, "")
    assert "English only" in result.err


def test_conll_can_be_scored_alone_and_concatenated(anaphor, tmp_path):
    document = (
        "# begin document \n0\tAnna\t(4)\n1\tsang\t_\n2\t.\t_\n3\tShe\t(4)\n4\tleft\t_\n"
        "# end document\n"
    )
    key, response = tmp_path / "key.conll", tmp_path / "response.conll"
    for copies in (1, 3):
        key.write_text(document * copies)
        blank = document.replace("(4)", "_") * copies
        response.write_text(anaphor("annotate", "--format", "conll", stdin=blank).out)
        assert json.loads(anaphor("coref-score", key, response, "--json").out)["conll"] == 100
