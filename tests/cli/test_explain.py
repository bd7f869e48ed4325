import json

READS, BLIND = "tests.engines.genders:Reads", "tests.engines.genders:Blind"


def test_explain_names_the_word_its_rival_and_its_cue(anaphor, tmp_path):
    text, page = "The old Lamp.\nIt is <b>.\n\nIt is new.\n", tmp_path / "page.html"
    done = anaphor("explain", "--model", READS, "--json", "--out", page, stdin=text)
    assert [json.loads(line)["words"] for line in done.out.splitlines()] == [
        [],
        [{"word": "Sie", "without_context": "Es", "cues": ["Lamp"]}],
        [],
    ]
    html = page.read_text("utf-8")
    assert ">Sie</mark> ist &lt;b&gt;." in html and ">Lamp</mark><sub>6.00</sub>." in html
    assert "changed 1 of 3 sentences" in html and html.count("<h3>Document") == 2
    refused = anaphor("explain", "--model", BLIND, stdin=text)
    assert refused.code == 2 and "cannot score" in refused.err
