import pytest

from anaphor.text.line_checks import line_problem
from anaphor.text.verbatim import lost_items


@pytest.mark.parametrize(
    ("source", "translation", "lost"),
    [
        ("From 1,204,377 to 1,240,733.", "Von 204 377 auf 1 240 733.", ["1,204,377"]),
        ("It costs 1,250,000.", "价格是125万。", []),
        ("In 1998, 3.5% left.", "١٩٩٨ ٣٫٥٪", []),
        ("47 came.", "74 kamen.", ["47"]),
        ("At 7:30 in the 1990s, 385 miles away.", "Um 19.30 in den 90ern, 620 km weit.", []),
        ("See https://a.org/en/help.", "Siehe https://a.org/de/help.", ["https://a.org/en/help"]),
        ("See (www.a.org).", "Siehe www.a.org!", []),
        ("%d days in %(city)s.", "%d Tage in %(Stadt)s.", ["%(city)s"]),
        ("See a.com/en/help.", "Siehe a.com/de/help.", ["a.com/en/help"]),
        ("Set max_size, call run().", "Setze max_Größe, rufe Lauf().", ["max_size", "run()"]),
        ("Ask @green about C:\\Old.", "Frag @grün nach C:\\Alt.", ["@green", "C:\\Old"]),
        ("A 5%increase and/or more.", "Ein Plus von 5 % oder mehr.", []),
    ],
)
def test_what_must_come_through(source, translation, lost):
    assert lost_items(source, translation) == lost


def test_what_the_reference_does_without_is_not_lost():
    texts = "Es kamen elf.", "There came 11."
    assert line_problem((*texts, ""), "en", "de") == ("lost", "it lacks 11")
    assert line_problem((*texts, "Elf kamen."), "en", "de") is None


@pytest.mark.parametrize("corpus", ["IWSLT2017", "Europarl7", "NC-2016"])
def test_few_lines_of_human_references_are_flagged(shared_data, corpus):
    stem = shared_data / "maruf-en-de" / corpus / "concatenated_en2de_test"
    sides = (stem.with_name(f"{stem.name}_{lang}.txt").read_text() for lang in ("de", "en"))
    pairs = zip(*(side.split("\n") for side in sides), strict=True)
    rows = [(line, source, "") for line, source in pairs if source not in ("", "<d>")]
    befores = [("", "", ""), *rows[:-1]]
    flagged = sum(
        bool(line_problem(texts, "en", "de", before))
        for texts, before in zip(rows, befores, strict=True)
    )
    print(f"{corpus}: {flagged} of {len(rows):,} lines are flagged")
    assert flagged < 0.01 * len(rows)
