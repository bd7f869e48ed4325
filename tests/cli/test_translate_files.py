"""Documents in, the same documents out."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anaphor import Translator
from anaphor.analysis.translate_file import FileTranslation
from anaphor.corpus.one_side import read_sources
from tests.conftest import ROOT
from tests.engines.copying import Copy

FILM = """1
00:00:01,000 --> 00:00:03,500
I bought a lamp at the market,
and it was <b>not</b> cheap.

2
00:00:04,000 --> 00:00:05,500
<i>- Is it broken?</i>
- No, it is only old.

3
00:00:06,000 --> 00:00:07,500
{\\an8}If you want to keep it,

4
00:00:07,600 --> 00:00:09,000
put it by the window.
"""
VTT = """WEBVTT - a film

NOTE It is not
translated.

intro
00:01.000 --> 00:03.000 align:start
<v Ann>Salt &amp; pepper

01:03.000 --> 01:04.000
after a long pause.
"""
WORDS = st.sampled_from(["It", "is", "old.", "Why?", "so,", "Zoë", "3", "a&b", '"Hi"', "x;y", "…"])
TEXTS = st.lists(WORDS, min_size=1, max_size=6).map(" ".join)
SHARES_FIXTURES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def translate(anaphor, tmp_path):
    def run(name, text, *options, engine="Copy", src="en"):
        Copy.seen.clear()
        (tmp_path / name).write_bytes(text.encode())
        model = "--model", f"tests.engines.copying:{engine}", "--src", src, "--tgt", src
        done = anaphor("translate", tmp_path / name, *model, *options)
        return done.out if done.code == 0 else done.err

    return run


def test_a_film_is_one_document_of_whole_sentences(translate):
    on_windows = "\ufeff" + FILM.replace("\n", "\r\n")
    assert translate("film.srt", on_windows) == on_windows
    assert Copy.seen == [
        [
            "I bought a lamp at the market, and it was not cheap.",
            "Is it broken?",
            "No, it is only old.",
            "If you want to keep it, put it by the window.",
        ]
    ]


def test_times_and_tags_keep_their_places(translate):
    shouted = re.sub(r"</?[IB]>|AN8", lambda tag: tag[0].lower(), FILM.upper())
    assert translate("film.txt", FILM, engine="Shout") == shouted


def test_no_cue_is_left_empty(translate):
    cues = translate("film.srt", FILM, engine="Terse").split("\n\n")
    assert [len(cue.splitlines()) for cue in cues] == [3, 4, 3, 3]
    assert cues[3].endswith("09,000\n…\n")


def test_webvtt_keeps_its_notes_settings_and_escapes(translate):
    expected = VTT.replace("Salt &amp; pepper", "SALT &amp; PEPPER")
    expected = expected.replace("after a long pause", "AFTER A LONG PAUSE")
    assert translate("film.vtt", VTT, engine="Shout") == expected
    assert Copy.seen == [["Salt & pepper", "after a long pause."]]


@SHARES_FIXTURES
@given(
    st.lists(
        st.lists(
            st.tuples(
                st.sampled_from(["{}{}", "- {} {}", "<i>{}</i> {}", "{} <b>{}</b>", "♪ {} {} ♪"]),
                TEXTS,
                TEXTS,
            ).map(lambda parts: parts[0].format(*parts[1:])),
            max_size=3,
        ),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["", "WEBVTT\n\n"]),
    st.sampled_from(["en", "ja"]),
)
def test_subtitles_come_back_the_same(translate, cues, header, lang):
    blocks = (
        "\n".join([str(n + 1), f"00:00:0{n}.000 --> 00:00:0{n}.900", *lines, ""])
        for n, lines in enumerate(cues)
    )
    text = header + "\n".join(blocks)
    assert translate("film", text, src=lang) == text


@SHARES_FIXTURES
@given(
    st.lists(st.tuples(*[st.lists(TEXTS, max_size=2).map("\n".join)] * 3), min_size=1, max_size=5),
    st.sampled_from(",;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tables_come_back_the_same_but_for_their_column(translate, rows, separator, quoting):
    def table(rows):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
        writer.writerows([("note", "en", "de"), *rows])
        return text.getvalue()

    assert translate("a.csv", table(rows)) == table(rows)
    shouted = table((note, en.upper(), de) for note, en, de in rows)
    assert translate("a.csv", table(rows), engine="Shout") == shouted


def test_a_tables_documents_are_kept_apart(translate):
    table = 'doc\tline\na\tOne. "Two."\na\tThree.\nb\tFour.\n'
    assert "Give --column" in translate("a.tsv", table)
    assert "Did you mean 'line'" in translate("a.tsv", table, "--column", "lines")
    assert translate("a.tsv", table, "--column", "Line") == table
    assert Copy.seen == [["One.", '"Two."', "Three."], ["Four."]]


def test_a_translation_stays_text_in_its_cell(translate):
    assert translate("a.csv", "en,n\nOne.,=1\n", engine="Terse") == 'en,n\n"\'=""A,B""",=1\n'


@pytest.mark.parametrize(
    "chat",
    [
        "source_language,target_language,source,reference\nen,de,Hi.,Hallo.\nde,en,Ja.,Yes.\n",
        "source_language,target_language,source\nen,de,Hi.\nde,en,Ja.\n",
        "lang,text\nEnglish,Hi.\nGerman,Ja.\n",
    ],
    ids=range(3),
)
def test_rows_in_the_other_language_are_left_alone(translate, caplog, chat):
    assert translate("a.csv", chat, engine="Shout") == chat.replace("Hi", "HI")
    assert "left 1 row(s)" in caplog.text


@pytest.mark.parametrize(
    ("lang", "line", "sentences"),
    [
        ("en", "Hurry up, everyone!  The bus leaves.", ["Hurry up, everyone!", "The bus leaves."]),
        ("en", "Mr. Smith paid 3.50. Why?", ["Mr. Smith paid 3.50.", "Why?"]),
        ("de", "Am 3. Mai kam sie. Er nicht.", ["Am 3. Mai kam sie.", "Er nicht."]),
        ("ja", "古い。「なぜ？」はい", ["古い。", "「なぜ？」はい"]),
        ("ja", "「行く？」「行く。」", ["「行く？」", "「行く。」"]),
        ("zh", "我们昨天看了《你好！北京》这部电影。", ["我们昨天看了《你好！北京》这部电影。"]),
        ("zh", '"我不去！"她说。他走了。', ['"我不去！"她说。', "他走了。"]),
        ("zh", "他问“为什么？”然后笑了。", ["他问“为什么？”然后笑了。"]),
        ("en", "it came late. it broke. i left.", ["it came late.", "it broke.", "i left."]),
        (
            "en",
            "It was dirty.They were rude!I left.",
            ["It was dirty.", "They were rude!", "I left."],
        ),
        (
            "en",
            "Ask mr. smith for approx. ten, e.g. today.",
            ["Ask mr. smith for approx. ten, e.g. today."],
        ),
        ("en", "See www.shop.De or `os.Path` now.", ["See www.shop.De or `os.Path` now."]),
    ],
)
def test_a_paragraph_is_split_and_stays_one_line(translate, lang, line, sentences):
    assert translate("text", f"{line}\n", src=lang) == f"{line}\n" and Copy.seen == [sentences]
    assert translate("text", line, "--keep-lines", src=lang) and Copy.seen == [[line]]


def test_a_corpuss_marks_end_documents(translate):
    assert translate("a", "<d>\nOne.\n<d>\nTwo.\n", engine="Shout") == "<d>\nONE.\n<d>\nTWO.\n"
    assert Copy.seen == [["One."], ["Two."]]
    sgml = '<doc docid="a"><seg>One.</seg></doc>\n<doc docid="b"><seg>Two.</seg></doc>\n'
    assert translate("a.sgm", sgml) == "One.\n\nTwo.\n"


def test_a_pipe_that_stays_open_gets_each_document_as_it_ends():
    model = ROOT / "tests/stored/set2/model"
    command = sys.executable, "-m", "anaphor", "translate", "--model", model, "--beam", "1"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as process:
        process.stdin.write("It is old.\n")
        for end in ("\n", "<d>\n"):
            process.stdin.write(f"{end}It is new.\n")
            assert process.stdout.readline().strip() and process.stdout.readline() == end
        process.stdin.close()
        assert len(process.stdout.readlines()) == 1
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["We work for the", "FBI."], ["We work for the FBI."]),
        (
            ["He met Mr.", "Smith. Ask Ann.", "She knows."],
            ["He met Mr. Smith.", "Ask Ann.", "She knows."],
        ),
        (["THE NEXT DAY", "\nGood\n\nmorning."], ["THE NEXT DAY", "Good morning."]),
    ],
)
def test_sentences_are_found_in_untidy_cues(translate, cues, sentences):
    film = "\n".join(f"{n}\n00:00:0{n} --> 00:00:0{n}:900\n{cue}\n" for n, cue in enumerate(cues))
    assert translate("film.srt", film) == film and Copy.seen == [sentences]


@pytest.mark.parametrize("text", ["en,de\nOne.,Eins.\n", "en\tde\nOne.\tEins.\n", FILM])
def test_a_format_is_known_on_standard_input_too(anaphor, translate, text):
    piped = anaphor("translate", "--model", "tests.engines.copying:Shout", stdin=text)
    assert piped.out == translate("a.txt", text, engine="Shout") not in (text, text.upper())


def test_a_blank_line_in_a_cell_parts_its_paragraphs(translate):
    translate("a.csv", 'en\n"Dear Sam\n\nthe lamp\nis old"\n')
    assert Copy.seen == [["Dear Sam", "the lamp is old"]]


def test_ids_beside_a_text_part_its_documents(translate, tmp_path):
    (tmp_path / "a.docs").write_text("news\t1\nnews\t1\nnews\t2\n")
    assert translate("a.en", "A.\nB.\nC.\n") == "A.\nB.\nC.\n" and Copy.seen == [
        ["A.", "B."],
        ["C."],
    ]


def test_a_tables_labels_may_stand_under_a_title(translate):
    table = "sep=;\nReport;\nen;de\nOne.;Eins.\n"
    assert translate("a.csv", table, engine="Shout") == table.replace("One", "ONE")


def test_a_repeated_header_is_not_translated(translate):
    table = "en,de\nOne.,Eins.\nen,de\nTwo.,Zwei.\n"
    assert translate("a.csv", table) == table and Copy.seen == [["One.", "Two."]]


@pytest.mark.parametrize(
    "text", ["A.\r\n<d>\r\nB.\r\n", "\ufeff<d>\nA.\n\ufeff<d>\nB.\n", "A.\n <d> \n<d>\n\nB.\n<d>"]
)
def test_untidy_marks_end_documents_too(translate, text):
    assert translate("a", text, engine="Shout").count("<d>") == text.count("<d>")
    assert Copy.seen == [["A."], ["B."]]


@pytest.mark.parametrize("end", ["\n", "\r\n", "<d>\n"])
@pytest.mark.parametrize("kind", ["fifo", "terminal"])
def test_a_fifo_or_a_terminal_is_answered_before_it_closes(tmp_path, kind, end):
    if kind == "fifo":
        os.mkfifo(path := tmp_path / "fifo")
        ends = [os.open(path, os.O_RDWR)]
    else:
        ends = os.openpty()
        path = os.ttyname(ends[1])
    translator = Translator("tests.engines.copying:Shout")
    answers = (text for text, _ in FileTranslation(translator.engine, str(path)) if text.strip())
    for sentence in ("One.\n", "Two.\n"):
        os.write(ends[0], (sentence + end).encode())
        assert next(each for each in answers if each != "<d>\n") == sentence.upper()
    for each in ends:
        os.close(each)


SAID = [("Ann", "Hello. Can I help you?"), ("Bo", "I hope so.")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "sender,text\n" + "".join(f"{who},{text}\n" for who, text in SAID)),
        ("a.json", json.dumps([{"turns": [{"role": who, "en": text} for who, text in SAID]}])),
        (
            "a.jsonl",
            json.dumps(dict(zip(("speakers", "src"), zip(*SAID, strict=True), strict=True))),
        ),
        ("a.vtt", "WEBVTT\n" + "".join(f"\n0:1.0 --> 0:2.0\n<v.x {a}>{b}\n" for a, b in SAID)),
    ],
    ids=["csv", "json", "jsonl", "vtt"],
)
def test_the_engine_gets_each_sentences_speaker(translate, tmp_path, name, text):
    assert re.findall(r"\[(\w*)]", translate(name, text, engine="Name")) == ["Ann", "Ann", "Bo"]
    (document,) = read_sources(tmp_path / name, "en")
    assert [*zip(document.speakers, document.src, strict=True)] == SAID


def test_progress_counts_a_files_sentences(translate, caplog):
    caplog.set_level("DEBUG", "anaphor.core.progress")
    translate("a.txt", "It is old. It is big.\n\nIt is red.\n")
    assert caplog.messages[-1].startswith("translating: 3/3 sentences")
