"""`translate` checks each line, and mends it or says so."""

import re

import pytest

from anaphor import Document, Translator
from anaphor.analysis.translator import translate_output
from anaphor.corpus.stored import write_documents
from anaphor.stages.own_engine import translate_with
from tests.engines.faulty import Backwards, backwards

LONG = (
    "The committee, having heard the representatives of the regional authorities, the transport "
    "companies, the trade unions and the associations of passengers, and having examined the "
    "financial statements for the last three years together with the recommendations of the "
    "independent auditors, considers that the proposed extension of the railway line between the "
    "harbour and the industrial area would improve the economic development of the whole region "
    "and reduce the environmental damage caused by heavy goods vehicles, but it rejects the "
    "application and demands that all the money be paid back."
)
STORY = ["We walked along the river all day.", "Then everyone had soup at home."]


@pytest.fixture
def translate(anaphor, tmp_path, caplog):
    """The target is a language that the identifier does not know, unless one is given."""

    def run(engine, *lines, name="a.en", tgt="qaa"):
        Backwards.asked.clear()
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        model = "--model", f"tests.engines.{engine}", "--src", "en", "--tgt", tgt
        done = anaphor("translate", tmp_path / name, *model)
        done.lines = done.out.splitlines()
        done.reported = [*map(int, re.findall(rf"{name}:(\d+): ", caplog.text))]
        return done

    return run


@pytest.mark.parametrize(
    "item",
    [
        "https://example.org/en/help",
        "www.shop.example/sale?page=two",
        "ann.lee@example.org",
        "/etc/hosts",
        "`pip install --upgrade mytool`",
        "%(city)s",
        "{user_name}",
        "{{ count }}",
        "$HOME",
    ],
)
def test_addresses_code_and_placeholders_come_through(translate, item):
    done = translate("faulty:Backwards", f"Please open {item} today.")
    assert done.lines == [f"esaelP nepo {item} yadot."] and not done.reported


@pytest.mark.parametrize("number", ["1,204,377", "3.1415", "1998", "12,500"])
def test_numbers_come_through(translate, number):
    done = translate("faulty:DropsDigits", f"It grew to {number} in 3 years.")
    assert done.lines == [f"tI werg ot {number} ni 3 sraey."] and not done.reported


@pytest.mark.parametrize("sentence", [LONG, LONG.replace(",", ""), LONG[:287] + "."], ids=range(3))
def test_a_long_sentence_is_translated_to_its_end(translate, sentence):
    done = translate("faulty:StopsEarly", sentence)
    assert done.lines == [backwards(sentence)] and not done.reported


@pytest.mark.parametrize(
    "line", ["WARNING: KEEP OUT OF REACH OF CHILDREN", "DO NOT OPEN!", "FREE TEA FOR ALL"]
)
def test_capitals_are_translated_and_stay_capitals(translate, line):
    assert translate("faulty:CopiesCapitals", line).lines == [backwards(line)]


def test_a_line_that_retells_its_context_is_translated_without(translate):
    done = translate("faulty:RetellsContext", *STORY)
    assert done.lines == [*map(backwards, STORY)] and not done.reported


def test_a_line_in_another_language_is_tried_again_or_reported(translate, caplog):
    done = translate("faulty:DriftsInContext", "Hello.", "Then We All Had Soup.", tgt="de")
    assert done.lines[1] == "nehT eW llA daH puoS." and not done.reported
    translate("copying:Shout", "Hello.", STORY[0], tgt="de")
    assert "a.en:2: the line is in another language (English, not German)" in caplog.text


def test_good_lines_are_asked_for_once(translate):
    translate("faulty:Backwards", *STORY, "It cost 1,250 euros.")
    assert len(Backwards.asked) == 3


def test_what_still_fails_is_reported_by_line(translate, caplog):
    done = translate("faulty:Refuses", "Good day.", "", "A bad word.")
    assert (done.code, done.lines, done.reported) == (0, ["dooG yad.", "", ""], [3])
    assert "a.en:3: the reply is refused" in caplog.text


@pytest.mark.parametrize("engine", ["faulty:Refuses", "copying:Copy"])
def test_a_run_that_translates_nothing_fails(translate, engine):
    done = translate(engine, "This is a very bad word.", "So bad.")
    assert done.code == 2 and "nothing was translated" in done.err and 1 in done.reported


def test_rows_and_python_mend_as_the_command_does_but_a_probe_keeps_its_context(tmp_path):
    translator = Translator("tests.engines.faulty:RetellsContext", src="en", tgt="qaa")
    documents, mended = [Document("a", STORY, STORY)], [*map(backwards, STORY)]
    assert [line.text for line in translator.translate([STORY])[0]] == mended
    write_documents(path := tmp_path / "test.jsonl", documents)
    translate_with(translator.engine, translator.options, str(path), str(tmp_path / "out"))
    assert (tmp_path / "out").read_text().splitlines() == mended
    assert translate_output(translator.engine, documents).lines[1] == " ".join(mended)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("app.po", "gettext"),
        ("notes.md", "Markdown"),
        ("a.YML", "configuration"),
        ("a.tex", ".tex"),
    ],
)
def test_a_format_that_is_not_supported_is_refused_by_name(translate, name, kind):
    done = translate("faulty:Backwards", "Hello.", name=name)
    assert done.code == 2 and kind in done.err and not done.out


def test_plain_text_keeps_its_indentation(translate):
    lines = ["One", "    two.", "\tThree. Four.", "\u3000Five."]
    assert translate("faulty:Backwards", *lines).lines == [*map(backwards, lines)]


@pytest.mark.slow
def test_t5_small_gives_all_of_each_line_once():
    expected = {
        LONG: ["Gewerkschaften", "Geld"],
        "Visit https://example.org/en/help for more information.": ["example.org/en/help für"],
        "The population grew from 1,204,377 to 1,240,733 between 1998 and 2008.": ["1,204,377"],
        "You have %d days left in %(city)s.": ["%d Tage", "%(city)s"],
        "WARNING: KEEP OUT OF REACH OF CHILDREN": ["KINDER"],
    }
    chain = ["I bought a lamp.", "It is very old.", "It is green.", "It is broken."]
    translator = Translator("google-t5/t5-small", tgt="de", context=2)
    *singles, found = translator.translate([*([text] for text in expected), chain])
    for (line,), parts in zip(singles, expected.values(), strict=True):
        assert all(line.text.count(part) == 1 for part in parts), line.text
    assert [line.text.count(".") for line in found] == [1] * 4
