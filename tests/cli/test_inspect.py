import json

import pytest

PAIR = ("--src", "en", "--tgt", "de")
TABLE = "doc,en,de\nx,a,Ä\nx,b,B\ny,a,Ä\n"


def test_summary_with_overlap(anaphor, tmp_path):
    (tmp_path / "s").write_text("b\n")
    (tmp_path / "t").write_text("?\n")
    against = ("--against", tmp_path / "s", "--against", tmp_path / "t")
    lines = anaphor("inspect", *PAIR, *against, stdin=TABLE).out.splitlines()
    summary = {line[:22].strip(): line[22:] for line in lines}
    assert (summary["format"], summary["documents"], summary["sentences"]) == ("table", "2", "3")
    assert summary["duplicate pairs"] == "1"
    assert summary["in the other split"] == "1 sources, 0 pairs"


def test_a_dumped_document_is_one_line_to_every_program(anaphor):
    (line,) = anaphor("inspect", *PAIR, "--dump", stdin="en,de\na\u2028b,A\x85B\n").out.splitlines()
    assert json.loads(line)["src"] == ["a\u2028b"]


def test_a_dump_is_a_corpus_too(anaphor):
    dump = anaphor("inspect", "-", *PAIR, "--dump", stdin=TABLE).out
    assert json.loads(dump.splitlines()[0]) == {"id": "x", "src": ["a", "b"], "tgt": ["Ä", "B"]}
    assert anaphor("inspect", *PAIR, "--dump", stdin=dump).out == dump


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no-such-file"], "no-such-file: cannot be read"),
        (["--format", "tabel"], "Did you mean 'table'"),
        (["--format", "tmx"], "<stdin>:1: this is not well-formed XML"),
        (["--json", "--dump"], "--dump prints no counts"),
    ],
)
def test_bad_input_exits_2(anaphor, arguments, message):
    result = anaphor("inspect", *PAIR, *arguments, stdin=TABLE)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


NTREX = {"de": "deu", "ru": "rus", "pt": "por", "es": "spa", "fr": "fra", "ja": "jpn", "ro": "ron"}
PUBLISHED = [
    ("de", "maruf-en-de/IWSLT2017/*test*", 23, 2271),
    ("de", "maruf-en-de/IWSLT2017/*dev*", 93, 8967),
    ("de", "maruf-en-de/Europarl7", 240 + 360, 3587 + 5134),
    ("de", "maruf-en-de/NC-2016", 81 + 155, 2169 + 2999),
    ("de", "bcontrast", 550 + 78 + 78, 13845 + 1902 + 2100),
    ("de", "subtitles-en-de/dev", 4, 4997),
    ("de", "subtitles-en-de/test/ost.??", 1, 4997),
    ("de", "iwslt17-en-de", 93, 8967),
    ("vi", "iwslt15-en-vi", 65, 6366),
    *[(tgt, f"ntrex/*eng.txt ntrex/*{code}.txt", 123, 1997) for tgt, code in NTREX.items()],
    *[(tgt, "ntrex", 123, 1997) for tgt in ("zh", "vi")],
    *[(tgt, f"newstest2013/*en.sgm newstest2013/*{tgt}.sgm", 52, 3000) for tgt in ("de", "ru")],
    ("fr", "europarl-raw", 505, 5217),
    ("fr", "europarl-raw/*/*", 505, 5217),
    ("fr", "europarl-en-fr/ep-00-01-17*", 87, 751),
    pytest.param("fr", "europarl-en-fr", 17859, 209178, marks=pytest.mark.slow),
    # Of 1,460 and 1,780 links, these have sentences on both sides.
    ("de", "opus-subtitles-xml/xml/de-en/shrek3.basic.xml", 1, 682),
    ("et", "opus-subtitles-xml", 1, 1714),
    ("ru", "voita-consistency/scoring_data/deixis_dev.*", 1000, 4000),
    ("de", "contrapro/??.txt", 1, 36031),
    ("es", "apt-example/*/china.low.e?", 1, 46),
    ("ja", "format-samples/ted_multi/all_talks_dev.tsv", 1, 4),
    ("hi", "format-samples/open_subtitles", 1, 5),
    ("de", "format-samples/news_commentary", 1, 5),
    ("de", "format-samples/iwslt2017", 1, 9),
    ("bg", "format-samples/europarl_bilingual", 1, 1),
    ("bg", "format-samples/europarl_bilingual/bg-en.xml.gz", 1, 1),
]


@pytest.mark.parametrize(("tgt", "patterns", "documents", "sentences"), PUBLISHED)
def test_published_corpora(anaphor, shared_data, tgt, patterns, documents, sentences):
    paths = [path for pattern in patterns.split() for path in sorted(shared_data.glob(pattern))]
    report = json.loads(anaphor("inspect", *paths, "--src", "en", "--tgt", tgt, "--json").out)
    assert (report["documents"], report["sentences"]) == (documents, sentences)
