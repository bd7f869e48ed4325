"""The pages of `compare`, `probe` and `explain`, as a reader uses them."""

import unicodedata
from itertools import chain
from pathlib import Path

import pytest

from anaphor.report.csv_files import read_records
from tests.engines.genders import NOUNS, german
from tests.report.html.reading import WIDTHS, count, document, follow, lines, status, texts

ODD = 'ctx & <b>"1"'  # a system's name, which an address and a page must both survive
DOCUMENTS = 30


def write(path, documents):
    Path(path).write_text("\n\n".join(map("\n".join, documents)) + "\n", "utf-8")


@pytest.fixture(scope="module")
def folder(command, tmp_path_factory):
    """`alone` always writes "Es". ODD mends that, but breaks three houses, and twice says "dir"."""
    folder, numbers = tmp_path_factory.mktemp("compared"), range(DOCUMENTS)
    odd = [document(n, "Er" * (n in (2, 5, 8)), "dir" if n < 2 else "Ihnen")[1] for n in numbers]
    odd[0][3], odd[20][2] = unicodedata.normalize("NFD", odd[0][3]), ""
    files = {
        "src": [document(n)[0] for n in numbers],
        "ref": [document(n)[1] for n in numbers],
        "ref2": [[line.replace("hier", "da") for line in document(n)[1]] for n in numbers],
        "alone.de": [document(n, "Es")[1] for n in numbers],
        f"{ODD}.de": odd,
    }
    for name, documents in files.items():
        write(folder / name, [chain(*documents)])
    (folder / "ids").write_text("".join(f"doc{n}\n" * 4 for n in numbers))
    given = ["alone.de", f"{ODD}.de", "--src=src", "--src-lang=en", "--lang=de", "--docs=ids"]
    for out, references in {"o": ["--ref=ref", "--ref=ref2"], "bare": []}.items():
        done = command(folder, "compare", *given, *references, "--out", out)
        assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def compared(opened, folder):
    return lambda *fragment, **width: opened(folder / "o/report.html", *fragment, **width)


def is_in_view(tab, selector):
    top = tab.locator(selector).first.bounding_box()["y"]
    return tab.locator("nav").bounding_box()["height"] <= top < 600


def assert_shows_the_broken_pronouns(tab):
    assert lines(tab) == [10, 22, 34]
    first = tab.locator(".sentence").first
    assert texts(first, ".cue-line mark.cue") == ["house", "Haus", "Haus"]
    assert texts(first, ".source mark.case") == ["It"]
    assert texts(first, ".reference mark.case") == ["Es"]
    assert (texts(first, "mark.wrong"), texts(first, "mark.right")) == (["Er"], ["Es"])
    assert texts(first, "small") == ["wrong: “er” for “es”; broken against alone", "right"]


@WIDTHS
def test_two_clicks_lead_to_broken_pronouns_and_the_address_sends_them(compared, width):
    with compared(width=width) as tab:
        tab.locator("nav").get_by_text("Cases fixed and broken").click()
        follow(tab, count(tab, "changes", "Gender: broken", ODD))
        assert_shows_the_broken_pronouns(tab)
        assert is_in_view(tab, ".sentence")
        sent = "#" + tab.url.partition("#")[2]
    with compared(sent, width=width) as tab:
        assert_shows_the_broken_pronouns(tab)
        assert is_in_view(tab, ".sentence") and tab.input_value("[name=system]") == ODD


def test_three_choices_by_keyboard_lead_to_broken_pronouns(compared):
    with compared() as tab:
        for _ in texts(tab, "nav a"):
            tab.keyboard.press("Tab")
        tab.keyboard.press("Enter")
        tab.wait_for_url(lambda url: "#sentences?" in url)
        for typed in ("ctx", "Gender: b"):
            tab.keyboard.press("Tab")
            tab.keyboard.type(typed)
        assert_shows_the_broken_pronouns(tab)
        sent = "#" + tab.url.partition("#")[2]
    with compared(sent) as tab:
        assert_shows_the_broken_pronouns(tab)


def test_each_count_of_a_table_is_that_of_its_lines(compared):
    with compared() as tab:
        links = tab.locator("#changes td a, #problems td a").all()
        assert {"1", "2", "3", "20"} <= {link.text_content() for link in links}
        for link in links:
            follow(tab, link)
            assert f"of {link.text_content()} line" in status(tab)


def test_a_score_leads_to_the_wrong_cases(compared, folder):
    wrong = [
        int(case["sentence"])
        for case in read_records(folder / "o/cases.csv")
        if (case["system"], case["kind"], case["verdict"]) == ("alone", "gender", "wrong")
    ]
    with compared() as tab:
        follow(tab, count(tab, "phenomena", "Gender", "alone"))
        assert (status(tab), lines(tab)) == (f"1–5 of {len(wrong)} lines", wrong[:5])
        follow(tab, count(tab, "phenomena", "Register switches", ODD))
        # The first of them stands after an emoji and a decomposed umlaut.
        assert texts(tab, ".output mark.wrong") == ["dir"] * 2
        assert texts(tab, ".cue-line mark.cue") == ["you", "Ihnen"] * 2


def test_fixed_and_broken_are_against_the_chosen_system(compared):
    with compared("#sentences?system=alone&show=gender:fixed") as tab:
        assert status(tab) == "No line matches"
        tab.select_option("[name=against]", ODD)
        assert lines(tab) == [10, 22, 34]


def test_one_system_differs_from_the_references_which_both_show(compared):
    with compared("#sentences?system=alone") as tab:
        assert texts(tab, ".reference")[:2] == ["Die Lampe ist hier.", "Die Lampe ist da."]
        assert {"Reference 1", "Reference 2"} <= {*texts(tab, "dt")}
        tab.check("[name=differ]")
        assert status(tab) == "1–5 of 20 lines"


@WIDTHS
def test_the_lower_next_opens_the_page_at_its_top(compared, width):
    with compared(width=width) as tab:
        tab.locator(".pager").last.get_by_text("Next").click()
        assert lines(tab)[0] == 6 and is_in_view(tab, ".sentence")
        tab.reload()
        assert lines(tab)[0] == 6


def test_search_reads_the_chosen_side_of_the_line_alone(compared):
    with compared() as tab:
        tab.fill("[name=search]", "it")
        assert lines(tab) == [2, 6, 10, 14, 18] and not texts(tab, ".context strong")
        tab.select_option("[name=side]", "translation")
        assert status(tab) == "No line matches"
        tab.select_option("[name=side]", "source")
        tab.fill("[name=search]", "i'll")
        assert texts(tab, ".source strong") == ["I’ll"] * 5


def test_back_from_a_document_finds_the_search_and_no_rival_is_made_up(compared):
    with compared() as tab:
        tab.select_option("[name=system]", ODD)
        tab.fill("[name=search]", "Haus")
        assert texts(tab, "#gaps thead th")[2:] == [f"chrF of {ODD}"]
        follow(tab, tab.locator("#gaps a").first)
        assert lines(tab) == [1, 2, 3, 4] and tab.input_value("[name=against]") == ""
        tab.go_back()
        tab.wait_for_selector(".output strong")
        assert tab.input_value("[name=search]") == "Haus" and lines(tab)[0] == 9


def test_an_address_that_names_what_the_page_lacks_shows_everything(compared):
    with compared("#sentences?system=gone&show=x:y&document=99&page=x&side=constructor") as tab:
        assert status(tab) == "1–5 of 120 lines"


def test_each_colour_has_one_meaning(compared):
    with compared("#sentences?show=gender:broken&search=Jahre") as tab:
        colours = [
            tab.locator(f".sentence {kind}").first.evaluate("e => getComputedStyle(e).background")
            for kind in ("mark.right", "mark.wrong", "mark.cue", "mark.case", "strong")
        ]
        assert len({*colours}) == 5
        tab.select_option("[name=system]", ODD)
        assert texts(tab, "mark.right") and not texts(tab, ".sentence mark u, .sentence u mark")


def test_without_a_reference_the_switches_are_listed(opened, folder):
    with opened(folder / "bare/report.html") as tab:
        follow(tab, count(tab, "phenomena", "Register switches", ODD))
        assert lines(tab) == [4, 8] and not texts(tab, ".reference")
        assert not tab.is_visible("#gaps")


def test_26_systems_sort_under_headings_that_stay(opened, anaphor, tmp_path, markup):
    reference = [f"Ich zeige Ihnen heute das Haus {number}." for number in range(60)]
    write(tmp_path / "ref", [[*reference, markup]])
    write(tmp_path / "ids", [[f"{'ab'[n // 33]}\tdoc{n // 3}" for n in range(61)]])
    for number in range(26):
        output = [e.replace("Ihnen", "dir") for e in reference[: 2 * number]]
        write(tmp_path / f"s{number}.txt", [[*output, *reference[2 * number :], markup]])
    given = ["--ref", tmp_path / "ref", "--docs", tmp_path / "ids", "--lang=de", "--out", tmp_path]
    outputs = (tmp_path / f"s{number}.txt" for number in range(26))
    assert anaphor("compare", *outputs, *given, "--metrics=bleu,formality").code == 0

    with opened(tmp_path / "report.html", width=375) as tab:
        assert tab.locator(".sentence").first.locator(".output").count() == 26
        tab.eval_on_selector("#domains .scroll", "e => e.scrollTo(999, 999)")
        box = tab.locator("#domains .scroll").bounding_box()
        assert tab.locator("#domains tbody th").last.bounding_box()["x"] == box["x"]
        assert tab.locator("#domains thead").bounding_box()["y"] == pytest.approx(box["y"], abs=1)
        assert box["height"] < 700

        heading, names = tab.locator("#changes .sort").nth(-2), [f"s{n}" for n in range(1, 26)]
        heading.click()
        assert texts(tab, "#changes [scope=row]") == names[::-1]
        heading.press("Enter")
        assert texts(tab, "#changes [scope=row]") == names

        tab.select_option("[name=system]", "s3")
        tab.select_option("[name=against]", "s5")
        assert texts(tab, "#gaps a")[:2] == ["a · doc2", "a · doc3"]
        follow(tab, tab.locator("#gaps a").first)
        assert texts(tab, ".reference") == reference[6:9]
        tab.select_option("[name=document]", label="b · doc20")
        assert texts(tab, ".output") == [markup] * 2


def test_a_probe_shows_what_the_model_read(opened, anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = [[f"{noun} {n}.", f"It is {n}.", "Good."] for n, noun in enumerate([*NOUNS] * 4)]
    write("a.en", sources)
    write("a.de", ([german(line, source[0]) for line in source] for source in sources))
    given = ["--src=en", "--tgt=de", "--model=tests.engines.genders:Reads", "--out=o"]
    assert anaphor("probe", "a.en", "a.de", *given).code == 0

    with opened("o/report.html") as tab:
        assert tab.inner_text("h1") == "Does the model use its context?"
        first, second = tab.locator(".sentence").all()[:2]
        assert texts(first, ".read") == ["The model read no context."] * 4
        true, none, swapped, repeat = texts(second, ".read")
        assert true == repeat == "Before it, the model read: Lamp 0."
        assert none == "The model read no context." and swapped not in (true, none)
        assert "Good." not in second.inner_text()


def test_explain_shows_the_translation_without_context_and_each_cue(opened, anaphor, tmp_path):
    given = ["--model=tests.engines.genders:Reads", "--out", tmp_path / "why.html"]
    assert anaphor("explain", *given, stdin="The old Lamp.\nIt is <b>.\n\nIt is new.\n").code == 0
    with opened(tmp_path / "why.html", width=375) as tab:
        assert texts(tab, ".alone") == ["Es ist <b>."]
        assert texts(tab, ".context mark.cue") == ["Lamp"]
        assert texts(tab, ".cues .faint") == ["6.00 nats"]
        assert tab.get_attribute("meter", "value") == "6.0"
