"""What the checks find in faulty outputs, and that they find nothing in sound ones."""

import random
import unicodedata
from collections import Counter

import pytest

from anaphor.core.lines import read_lines
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.evaluation.checks import Problem, describe, find_problems, why_spoiled
from anaphor.evaluation.comet import with_context
from tests.parallel_text import ENGLISH, FRENCH, GERMAN, JAPANESE, dropped

TEXTS = {"de": GERMAN, "fr": FRENCH, "ja": JAPANESE}
in_three_languages = pytest.mark.parametrize("lang", TEXTS)
with_either_side = pytest.mark.parametrize("sides", ["source reference", "source", "reference"])


def problems(lines, lang="de", sides="source reference", **more):
    sources = ENGLISH if "source" in sides else ()
    references = TEXTS[lang] if "reference" in sides else ()
    return find_problems(lines, sources, references, lang, "en", **more)


def with_line(lang, sentence, line):
    return [*TEXTS[lang][: sentence - 1], line, *TEXTS[lang][sentence:]]


def found(problems):
    return [(problem.sentence, problem.kind, problem.spoils) for problem in problems]


@in_three_languages
@pytest.mark.parametrize("sides", ["source reference", "source", "reference", ""])
def test_a_sound_output_has_no_problem(lang, sides):
    assert problems(TEXTS[lang], lang, sides) == []


@in_three_languages
@pytest.mark.parametrize("sentence", [1, 4, 7])
def test_a_shift_is_found_where_it_starts_and_spoils_the_score(lang, sentence):
    shifted = problems(dropped(TEXTS[lang], sentence), lang)
    assert found(shifted) == [(sentence, "shifted", True), (12, "empty", False)]
    assert f"sentences {sentence} to 11 translate {sentence + 1} to 12" in why_spoiled(shifted)


@in_three_languages
def test_lines_that_are_sorted_or_interleaved_get_no_rank(lang):
    for lines in (TEXTS[lang][::-1], [*TEXTS[lang][1::2], *TEXTS[lang][::2]]):
        assert why_spoiled(problems(lines, lang))
    assert found(problems(TEXTS[lang][::-1], lang)) == [(None, "reordered", True)]


def test_documents_in_another_order_are_shifted():
    details = [problem.detail for problem in problems([*GERMAN[5:], *GERMAN[:5]])]
    assert details == ["sentences 1 to 7 translate 6 to 12", "sentences 8 to 12 translate 1 to 5"]


@pytest.mark.parametrize("lang", ["de", "ru", "zh"])
def test_a_poor_output_of_monotonous_text_is_neither_shifted_nor_foreign(lang):
    references, lines = (
        [line for document in generate_documents(lang, "test", 100, seed) for line in document.tgt]
        for seed in (1, 2)
    )
    assert not why_spoiled(find_problems(lines[:700], (), references[:700], lang))


@in_three_languages
@pytest.mark.parametrize("sides", ["source reference", "source"])
def test_a_copied_line_is_listed_and_leaves_the_score_standing(lang, sides):
    copied = problems(with_line(lang, 3, ENGLISH[2]), lang, sides)
    assert found(copied) == [(3, "untranslated", False)]


@pytest.mark.parametrize(
    "line", ["https://example.org/a/long/path", "@anna_b #open #source", "Ludwig Maria Huber", "12"]
)
@pytest.mark.parametrize("has_reference", [True, False])
def test_names_and_addresses_are_rightly_copied(line, has_reference):
    assert find_problems([line], [line], [line] * has_reference, "de", "en") == []


def test_what_the_reference_keeps_in_the_sources_language_is_rightly_copied():
    motto = ["the show must go on"]
    assert find_problems(motto, motto, motto, "de", "en") == []


@in_three_languages
@with_either_side
@pytest.mark.parametrize(
    ("kind", "spoil"),
    [
        ("empty", lambda lines: " "),
        ("cut", lambda lines: lines[5][: len(lines[5]) * 2 // 5]),
        ("repeated", lambda lines: lines[5] + lines[5][-6:] * 30),
        ("repeated", lambda lines: f"{lines[4]} {lines[5]}"),
        ("added", lambda lines: " ".join([lines[5], *lines[7:]])),
        ("garbled", lambda lines: lines[5][:4] + "\ufffd" + lines[5][5:]),
    ],
)
def test_a_faulty_line_is_listed(lang, sides, kind, spoil):
    lines = with_line(lang, 6, spoil(TEXTS[lang]))
    assert found(problems(lines, lang, sides)) == [(6, kind, False)]


def test_a_line_may_repeat_the_one_before_if_the_source_does():
    assert find_problems([GERMAN[0]] * 2, [ENGLISH[0]] * 2, (), "de", "en") == []


@pytest.mark.parametrize(("failures", "spoils"), [(1, False), (2, True), (70, True)])
def test_failed_requests_spoil_the_score_above_one_line_in_a_hundred(failures, spoils):
    references = [f"Satz {number}" for number in range(100)]
    lines = [""] * failures + references[failures:]
    failed = dict.fromkeys(range(failures), "broken off")
    expected = [Problem(row + 1, "failed", "broken off", spoils) for row in failed]
    assert find_problems(lines, (), references, failed=failed) == expected


def test_an_engines_doubt_about_a_lines_place_leaves_the_score_standing():
    doubted = problems(GERMAN, failed={1: "perhaps on the wrong line"})
    assert found(doubted) == [(2, "doubtful", False)]


@in_three_languages
def test_another_normal_form_than_the_references_spoils_the_score(lang):
    apart = [unicodedata.normalize("NFD", line) for line in TEXTS[lang]]
    for lines, references in ((apart, TEXTS[lang]), (TEXTS[lang], apart)):
        assert "Unicode normal form" in why_spoiled(find_problems(lines, (), references, lang))
    assert find_problems(apart, (), apart, lang) == []


@pytest.mark.parametrize(("lang", "other"), [("de", FRENCH), ("fr", GERMAN), ("ja", ENGLISH)])
def test_an_output_in_another_language_is_spoiled(lang, other):
    assert found(problems(other, lang))[0] == (None, "language", True)


def numbered(distinct, total=100):
    return [f"Satz {number % distinct:03}" for number in range(total)]


@pytest.mark.parametrize(
    ("lines", "references", "figures"),
    [
        (numbered(49), numbered(100), "49 distinct among 100 sentences, against 100"),
        (numbered(50), numbered(100), None),
        (numbered(3), numbered(4), None),
        (numbered(1, 19), numbered(19, 19), None),
        (numbered(1, 20), numbered(20, 20), "1 distinct among 20 sentences, against 20"),
        (["Ja, gern."] * 31 + numbered(100)[31:], numbered(100), None),
        (
            ["Ja, gern."] * 32 + numbered(100)[32:],
            numbered(100),
            "its 5 commonest sentences make up 36%, against 5%",
        ),
        (["它 很 旧"], ["这盏灯很旧了"], None),
        (["它   旧"], ["这盏灯很旧了"], "2 characters, against 6"),
        (
            ["."] * 100,
            numbered(100),
            "1 distinct among 100 sentences, against 100, and 100 characters, against 700",
        ),
    ],
)
def test_a_repetitive_or_far_too_short_output_has_collapsed(lines, references, figures):
    whole = [problem for problem in find_problems(lines, (), references) if not problem.sentence]
    assert whole == [Problem(None, "collapsed", figures, spoils=True)] * bool(figures)


def test_problems_are_summed_up_by_kind():
    listed = [Problem(2, "empty"), *(Problem(sentence, "cut") for sentence in range(3, 10))]
    assert describe(listed) == (
        "1 line is empty (sentence 2); 7 lines are cut short (sentences 3, 4, 5, 6, 7, …)"
    )
    assert describe([]) == "" and why_spoiled(listed) is None


@pytest.mark.parametrize("long_side", range(3))
def test_doc_comet_cuts_the_context_and_keeps_the_sentence(long_side):
    sides = [[*"abc"], [*"hij"], [*"ABC"]]
    sides[long_side][2] = last = sides[long_side][2] * 4
    windows = with_context(sides, [range(3)], 2, "/", lambda text: len(text) < 10)
    assert [side[2][:5] for side in windows] == ["b / c", "B / j", "B / C"]
    assert windows[long_side][2].endswith(last)


def test_doc_comet_gives_no_context_that_alone_is_too_long():
    sides = [["a", "b"], ["h", "i"], ["A" * 20, "B"]]
    windows = with_context(sides, [range(2)], 2, "/", lambda text: len(text) < 10)
    assert [side[1] for side in windows] == ["b", "i", "B"]


@pytest.mark.parametrize(
    ("folder", "lang", "spoiled"),
    [
        ("wmt23-en-de", "de", {}),
        ("wmt24-general", "de", {}),
        # These lines of its file are copies of those that stand 50 lines before.
        ("wmt24-general", "ja", {"DLUT-GTCOM": ["sentences 122 to 171 translate 72 to 121"]}),
    ],
)
def test_wmts_sound_systems_pass_and_a_shift_in_them_is_found(shared_data, folder, lang, spoiled):
    """With -s, this prints the counts in docs/checks.md."""
    pair, folder, draw = f"en-{lang}", shared_data / folder, random.Random(0)
    sources = [*read_lines(folder / f"sources/{pair}.txt.gz")]
    references = [*read_lines(folder / f"references/{pair}.refA.txt.gz")]
    alarms, counts = {}, Counter()
    for path in sorted(folder.glob(f"system-outputs/{pair}/[!r]*")):
        name, lines = path.name.removesuffix(".txt.gz"), [*read_lines(path)]
        for problem in find_problems(lines, sources, references, lang, "en"):
            if problem.spoils or problem.kind == "shifted":
                alarms.setdefault(name, []).append(problem.detail)
        for sentence in draw.sample(range(1, len(lines)), 3):
            listed = find_problems(dropped(lines, sentence), (), references)
            gaps = [abs(each.sentence - sentence) for each in listed if each.kind == "shifted"]
            counts.update(tried=1, found=bool(gaps), within_a_line=min(gaps, default=9) <= 1)
    print(folder.name, lang, dict(counts))
    assert alarms == spoiled
    assert counts["found"] >= 0.95 * counts["tried"]
    assert counts["within_a_line"] >= 0.85 * counts["tried"]
