import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor import Translator
from anaphor.text.missing_letters import UNWRITTEN, restore_letters
from anaphor.text.stand_ins import StandIns

UNREADABLE = [
    "Muñoz",
    "Łódź",
    "Дмитрий",
    "李明",
    "🎉",
    "👍🏽",
    "<",
    "{name}",
    "3½",
    "10²",
    "<b>",
    "≥",
]


def as_read(character):
    """A vocabulary that normalises, and has only ASCII without its rarer signs."""
    read = unicodedata.normalize("NFKC", character)
    return read if read.isascii() and read not in "<{}\\" else UNWRITTEN


def through(sentence, model=str):
    carried = StandIns(sentence, as_read, has_spaces=True)
    assert "".join(map(as_read, carried.text)) == carried.text
    return carried.restore(model(carried.text))


@given(
    st.lists(st.sampled_from([*UNREADABLE, "X1", "Munoz's", "is", "old,"]), min_size=1, max_size=7)
)
def test_a_model_that_copies_loses_nothing(words):
    text, lost = through(" ".join(words))
    assert sorted(text.replace("'s", "").split()) == sorted(e.replace("'s", "") for e in words)
    assert not lost


@pytest.mark.parametrize(
    "sentence", ["It is<5 m².", "Great👍🏽 job🎉", "Press <b>Start</b> now.", "Open C:\\Users\\me."]
)
def test_spaces_come_back_as_they_were(sentence):
    assert through(sentence) == (sentence, [])


def test_what_a_reader_cannot_see_changes_nothing():
    hidden = "\ufeffCo\u00adoper\u200bation in Lo\u0301dz\u200e."
    assert StandIns(hidden, as_read, True).text == "Cooperation in Lodz."


def test_what_the_model_drops_is_reported():
    found = through("🎉 Muñoz is naïve, as 3½ shows.", lambda _: f"Er ist {UNWRITTEN}naiv.")
    assert found == (f"🎉 Er ist {UNWRITTEN}naiv. 3½", ["Muñoz", "3½", UNWRITTEN])


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "Österreich exportiert Öl und Äpfel."),
        ("de", "Die Ölförderungsanlagenbetreiber und ÄRZTE"),
        ("fr", "À ma sœur, qui est naïve. Ça va."),
        ("ro", "Țara mea"),
    ],
)
def test_a_letter_that_the_model_cannot_write_is_found_again(lang, text):
    missing = "ÄÖÀÇŒœÏïȚ"
    written = "".join(UNWRITTEN if each in missing else each for each in text)
    assert restore_letters(written, lang, missing.__contains__) == text


def test_a_gap_that_makes_no_word_stays():
    assert restore_letters(f"a {UNWRITTEN} 5", "de", "ÄÖ".__contains__) == f"a {UNWRITTEN} 5"


@pytest.mark.slow
def test_t5_small_loses_no_text():
    expected = {
        "Austria exports oil and apples.": ["Österreich", "Öl", "Äpfel"],
        "Changes are needed.": ["Änderungen"],
        "Mr Muñoz met Ms Sørensen in Łódź.": ["Muñoz", "Sørensen", "Łódź"],
        "Our new colleague is called Дмитрий Орлов.": ["Дмитрий Орлов"],
        "The parcel arrived 🎉 and the children opened it.": ["🎉", "Kinder"],
        "The value must be < 5 and {name} must be set.": ["< 5", "{name}"],
        "It takes 3½ hours, and the room has 20 m².": ["3½ Stunden", "20 m²"],
        "Look out, folks! A picture of us from the party.": ["Leute", "Bild"],
    }
    (found,) = Translator("google-t5/t5-small", tgt="de").translate([[*expected]], beam=2)
    for translation, parts in zip(found, expected.values(), strict=True):
        assert all(part in translation.text for part in parts) and not translation.lost


@pytest.mark.parametrize("sentence", ["Dave flew to Đà Nẵng.", "Ivan is Иван.", "another año"])
def test_no_other_word_takes_a_stand_ins_place(sentence):
    assert through(sentence) == (sentence, [])


@pytest.mark.parametrize("text", [f"{UNWRITTEN}Hallo", f"5 {UNWRITTEN}m", f"{UNWRITTEN}hochsee"])
def test_no_letter_is_invented(text):
    assert restore_letters(text, "de", lambda letter: letter not in "äöüß") == text
