import json
import sys
from pathlib import Path

import pytest
import torch

from anaphor.core.symbols import RESERVED, SEPARATOR
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.span_scorer import Links

MODEL = str(Path(__file__).parents[1] / "stored/set1/model")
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


def test_a_terminal_gets_the_text_with_its_clusters_marked(anaphor, monkeypatch):
    text = "Anna  lost her keys.\nShe needs them!\n\n?\n"
    marked = "[Anna](1)  lost [[her](1) keys](2).\n[She](1) needs [them](2)!\n\n?\n"
    assert anaphor("annotate", "--marked", stdin=text).out == marked
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    assert anaphor("annotate", stdin=text).out == marked
    assert anaphor("annotate", "--json", stdin=text).out.startswith('{"id"')


def test_a_heads_links_are_given_in_words_and_joined_across_windows(anaphor, monkeypatch):
    def link_the_first_subwords_of_sentences(_, batch):
        opens = torch.nn.functional.pad(batch.src[:, :-1] == SEPARATOR, (1, 0), value=True)
        opens &= batch.src >= RESERVED
        starts = torch.arange(batch.src.size(1)).expand_as(opens)
        pairs = (opens[:, :, None] & opens[:, None]).tril(-1)
        scores = torch.nn.functional.pad(torch.where(pairs, 1.0, -1.0), (1, 0))
        return Links(scores, starts, starts + 1, opens, scores)

    assert anaphor("annotate", "--model", MODEL, stdin=TEXT).out.count('"tokens"') == 2
    monkeypatch.setattr(
        CoreferenceTransformer, "predict_links", link_the_first_subwords_of_sentences
    )
    names = ["Anna", "Zebulon", "She", "Nobody", "It", "They"]
    text = "".join(f"{name} bought a lamp.\n" for name in names)
    result = anaphor("annotate", "--model", MODEL, "--marked", stdin=text)
    assert result.out.splitlines() == [f"[{name}](1) bought a lamp." for name in names]


@pytest.mark.parametrize("more", [["--format", "conll"], ["--annotator", "s2e"], ["--lang", "fr"]])
def test_a_head_refuses_what_it_cannot_do(anaphor, more):
    result = anaphor("annotate", "--model", MODEL, *more, stdin=TEXT)
    assert result.code == 2 and not result.out
