import gzip
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.documents import ContrastiveExample
from anaphor.core.errors import AnaphorError
from anaphor.corpus import json_files
from anaphor.corpus.suites.contrastive import read_suite
from anaphor.corpus.suites.stored import write_suite

OWN = {
    "src": ["A dog.", "It ran."],
    "candidates": [["Ein Hund.", "Es lief."], ["Ein Hund.", "Er lief."]],
    "correct": 1,
}
ANNOTATIONS = [
    {
        "ante distance": distance,
        "src segment": src,
        "ref segment": candidates[0],
        "errors": [{"contrastive": wrong} for wrong in candidates[1:]],
    }
    for distance, src, candidates in [
        (1, "It ran.", ["Er lief.", "Es lief.", "Sie lief."]),
        (0, "It rains.", ["Es regnet.", "Er regnet."]),
    ]
]
JOINED = {
    "en.txt": "A dog. <SEP> It ran.\n" * 3 + "<SEP> It rains.\n" * 2,
    "de.txt": "".join(f"Ein Hund. <SEP> {it} lief.\n" for it in ("Er", "Es", "Sie"))
    + "<SEP> Es regnet.\n<SEP> Er regnet.\n",
    "sentence_groups.txt": "0\n3\n5\n",
    "contrapro.json": json.dumps(ANNOTATIONS),
}
EXTRACTED = {
    "contrapro.text.en": "It ran.\n" * 3 + "It rains.\n" * 2,
    "contrapro.text.de": "Er lief.\nEs lief.\nSie lief.\nEs regnet.\nEr regnet.\n",
    "contrapro.context.en": "Look.\nA dog.\n" * 3 + "\n\n" * 2,
    "contrapro.context.de": "Sieh.\nEin Hund.\n" * 3 + "\n\n" * 2,
    "contrapro.json": json.dumps(ANNOTATIONS),
}


def save(folder, files):
    for name, text in files.items():
        if text is not None:
            (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("name", "examples", "candidates", "sentences"),
    [
        ("voita-consistency/deixis_dev.json", 500, 1000, 4),
        ("voita-consistency/deixis_test.json", 2500, 5000, 4),
        ("voita-consistency/lex_cohesion_dev.json", 500, 1124, 4),
        ("voita-consistency/lex_cohesion_test.json", 1500, 3428, 4),
        ("voita-consistency/ellipsis_infl.json", 500, 2520, 4),
        ("voita-consistency/ellipsis_vp.json", 500, 5203, 4),
        ("contrapro", 12000, 36031, 2),
        ("discevalmt/anaphora.json", 200, 400, 2),
        ("discevalmt/lexical-choice.json", 200, 400, 2),
    ],
)
def test_published_suites_are_read_whole(shared_data, name, examples, candidates, sentences):
    suite = read_suite([shared_data / name])
    assert len(suite) == len({example.id for example in suite}) == examples
    assert sum(len(example.candidates) for example in suite) == candidates
    assert {len(example.src) for example in suite} == {sentences}


def test_voitas_answers_are_read_and_the_candidates_keep_the_order_of_the_scoring_data(shared_data):
    folder = shared_data / "voita-consistency"
    suite = read_suite([folder / "lex_cohesion_dev.json"])
    lines = (folder / "scoring_data/lex_cohesion_dev.dst").read_text("utf-8").splitlines()
    assert [" _eos ".join(each) for example in suite for each in example.candidates] == lines
    assert [example.correct for example in suite[:3]] == [0, 1, 2]
    assert {example.distance for example in suite} == {1, 2, 3}


def test_bawdens_semi_correct_translation_is_the_right_one(shared_data):
    example = read_suite([shared_data / "discevalmt/anaphora.json"])[2]
    assert example.id == "anaphora-1.3"
    assert example.candidates[example.correct][1].startswith("Elles")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("voita-consistency", "several files could be the suite: .*deixis_dev.json"),
        ("voita-consistency/scoring_data/deixis_dev.src", "Give deixis_dev.json"),
        ("voita-consistency/scoring_data", "does not say which candidate is right"),
        ("contrapro/en.txt", "also needs de.txt and sentence_groups.txt"),
        ("bcontrast/dev.json", "`src` is missing"),
        ("ntrex/DOCUMENT_IDS.tsv", "not valid JSON"),
    ],
)
def test_what_is_not_one_whole_suite_is_refused(shared_data, name, message):
    with pytest.raises(AnaphorError, match=message):
        read_suite([shared_data / name])


def test_contrapro_takes_context_from_its_text_and_distances_from_its_json(tmp_path):
    (tmp_path / "suite").mkdir()
    folder = save(tmp_path / "suite", JOINED)
    first, second = suite = read_suite([folder])
    assert (first.src, first.candidates[2]) == (["A dog.", "It ran."], ["Ein Hund.", "Sie lief."])
    assert (second.src, second.correct) == (["", "It rains."], 0)
    assert (first.distance, second.distance) == (1, 0)
    assert read_suite(sorted(folder.iterdir())) == suite
    assert read_suite([shutil.make_archive(tmp_path / "packed", "zip", folder)]) == suite


def test_contrapro_is_read_as_its_own_script_extracts_it(tmp_path):
    first, second = read_suite([save(tmp_path, EXTRACTED)])
    assert (first.src, first.distance) == (["Look.", "A dog.", "It ran."], 1)
    assert first.candidates[1] == ["Sieh.", "Ein Hund.", "Es lief."]
    assert second.candidates == [["", "", "Es regnet."], ["", "", "Er regnet."]]


def test_contracats_groups_can_divide_the_extracted_text_too(tmp_path):
    files = EXTRACTED | {"contrapro.json": None, "sentence_groups.txt": "0\n3\n5\n"}
    first, second = read_suite([save(tmp_path, files)])
    assert (len(first.candidates), len(second.candidates), first.distance) == (3, 2, None)


def test_contrapros_json_alone_is_read_with_a_warning(tmp_path, caplog):
    first, _ = read_suite([save(tmp_path, JOINED) / "contrapro.json"])
    assert (first.src, first.candidates[0], first.distance) == (["It ran."], ["Er lief."], 1)
    assert "holds no context" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (JOINED | {"sentence_groups.txt": "0\n3\n"}, "do not divide the 5 lines"),
        (JOINED | {"sentence_groups.txt": ""}, "do not divide the 5 lines"),
        (JOINED | {"sentence_groups.txt": "0\n2\n5\n"}, "en.txt:3: .*the source lines differ"),
        (JOINED | {"sentence_groups.txt": "0\nx\n"}, "groups.txt:2: 'x' is not a line number"),
        (JOINED | {"de.txt": "Er lief.\n"}, "it has 5 lines but"),
        (JOINED | {"contrapro.json": json.dumps(ANNOTATIONS[::-1])}, "are not those of"),
        (EXTRACTED | {"contrapro.json": None}, "also needs contrapro.json"),
        (EXTRACTED | {"contrapro.context.de": "Sieh.\n" * 9}, "9 lines cannot be the context"),
    ],
)
def test_contrapro_files_that_do_not_match_are_refused(tmp_path, files, message):
    with pytest.raises(AnaphorError, match=message):
        read_suite([save(tmp_path, files)])


@st.composite
def examples(draw):
    size = draw(st.integers(1, 3))
    sentences = st.lists(st.text(max_size=8).map(str.strip), min_size=size, max_size=size)
    candidates = draw(st.lists(sentences, min_size=2, max_size=3))
    return ContrastiveExample(
        draw(st.text(max_size=4)),
        draw(sentences),
        candidates,
        draw(st.integers(0, len(candidates) - 1)),
        draw(st.none() | st.integers(-2, 5)),
        draw(st.integers(0, size - 1)),
    )


@given(st.lists(examples(), min_size=1, max_size=3))
def test_a_written_suite_is_read_back(tmp_path_factory, suite):
    path = tmp_path_factory.getbasetemp() / "written.jsonl"
    write_suite(path, suite)
    assert read_suite([path]) == suite


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.strip().encode()),
        lambda text: text.replace(": 1", ': 1.0, "distance": NaN').encode(),
        lambda _: json.dumps([OWN, OWN], indent=2).encode(),
    ],
)
def test_an_own_suite_is_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "own.jsonl").write_bytes(saved(f"{json.dumps(OWN)}\n" * 2))
    expected = [ContrastiveExample(f"own-{number}", **OWN) for number in (1, 2)]
    assert read_suite([tmp_path / "own.jsonl"]) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"correct": 2}, "Count candidates from 0"),
        ({"correct": -1}, "Count candidates from 0"),
        ({"correct": True}, "`correct` is True. Give it as a whole number"),
        ({"src": "It ran."}, "a list of strings"),
        ({"src": ["It ran."]}, r"1 sentence\(s\), and the candidates 2, 2"),
        ({"src": ["\ud83d", ""]}, "half of a character"),
        ({"src": ["a" * 100_001, ""]}, "longer than the limit"),
        ({"candidates": ["Er lief.", "Es lief."]}, "a list of lists of strings"),
        ({"candidates": OWN["candidates"][:1]}, "not two candidates"),
        ({"lookahead": 2}, "from 0 to 1"),
        ({"id": 7, "distance": "far"}, "in example '7', `distance` is 'far'"),
    ],
)
def test_a_faulty_example_is_refused_with_its_line(tmp_path, change, message):
    save(tmp_path, {"own.jsonl": f"{json.dumps(OWN)}\n\n{json.dumps(OWN | change)}\n"})
    with pytest.raises(AnaphorError, match=f"own.jsonl:3: .*{message}"):
        read_suite([tmp_path])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no example"),
        ('{"format": "anaphor-suite", "version": 2}', "Upgrade anaphor"),
        (f'{json.dumps(OWN)}\n{{"src": [', "own.jsonl:2: this is not valid JSON"),
        ("[1]", "1 is not a JSON object"),
        ("[" + " " * 1001 + "]", "over 1,000 characters"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(json_files, "MAX_WHOLE_CHARACTERS", 1000)
    with pytest.raises(AnaphorError, match=message):
        read_suite([save(tmp_path, {"own.jsonl": text})])


def test_a_misspelt_field_is_pointed_out(tmp_path, caplog):
    read_suite([save(tmp_path, {"own.jsonl": json.dumps(OWN | {"look_ahead": 1})})])
    assert "ignored: look_ahead" in caplog.text


LOPES = {
    "current.src": "It is old.\n" * 2,
    "current.trg": "Elle est vieille.\nIl est vieux.\n",
    "c1.context.src": "A lamp.\n" * 2,
    "c1.context.trg": "Une lampe.\n" * 2,
}


@pytest.mark.parametrize("form", ["a folder", "named", "gzip", "zip", "windows"])
def test_the_suite_of_lopes_et_al_is_read_from_its_four_files(tmp_path, form):
    (folder := tmp_path / "suite").mkdir()
    for name, text in LOPES.items():
        data = text.replace("\n", "\r\n").encode("utf-16") if form == "windows" else text.encode()
        end, data = (".gz", gzip.compress(data)) if form == "gzip" else ("", data)
        (folder / f"OpenSubs.{name}{end}").write_bytes(data)
    packed = shutil.make_archive(tmp_path / "suite", "zip", folder)
    (example,) = read_suite({"named": [*folder.iterdir()], "zip": [packed]}.get(form, [folder]))
    assert example.src == ["A lamp.", "It is old."]
    assert example.candidates[example.correct] == ["Une lampe.", "Elle est vieille."]
    (folder / "OpenSubs.c2.context.src").write_text("")
    with pytest.raises(AnaphorError, match="one size of context"):
        read_suite([folder])
