import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.core.settings import SubwordSettings
from anaphor.core.symbols import RESERVED
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenizers.registry import load_tokenizer

ENGLISH = load_tokenizer("en")
SOURCE = ENGLISH.tokenize(["The lamp is old.", "We saw the lamp in Paris, and it's old."] * 3)
TARGET = ENGLISH.tokenize(["Die Lampe ist alt.", "Wir sahen die Lampe in Paris."] * 3)


def learn(**settings):
    return Vocabulary.learn(SubwordSettings(30, **settings), lambda: SOURCE, lambda: TARGET)


VOCABULARY = learn()


def round_trip(text, subwords=VOCABULARY.src, tokenizer=ENGLISH):
    ids = subwords.ids(tokenizer.tokenize([text])[0])
    assert all(RESERVED <= piece < len(subwords) for piece in ids)
    return subwords.decode(ids)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\u3000"), max_size=30))
def test_any_text_comes_back_with_single_spaces(text):
    assert round_trip(text) == " ".join(text.split())


@pytest.mark.parametrize(
    "text", ["a _eos b", "lamp@@ post <unk> </s> ▁x Ġy", "&amp; &apos; <b> a|b"]
)
def test_what_looks_like_markup_is_ordinary_text(text):
    assert round_trip(text) == text


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("ja", "私は New York で\u3000iPhoneを買った。"),
        ("zh", "我在 New York 买了\u3000iPhone手机。"),
    ],
)
def test_ascii_and_full_width_spaces_come_back_where_they_were(lang, text):
    assert round_trip(text, tokenizer=load_tokenizer(lang)) == text


def test_no_choice_of_ids_makes_more_than_one_line():
    assert len(VOCABULARY.tgt.decode(range(len(VOCABULARY.tgt))).splitlines()) == 1


def test_joint_subwords_are_shared_and_separate_ones_are_not():
    separate, (lamp,) = learn(joint=False), ENGLISH.tokenize(["Lampe"])
    assert VOCABULARY.src.ids(lamp) == VOCABULARY.tgt.ids(lamp)
    assert len(separate.tgt.ids(lamp)) == 1 < len(separate.src.ids(lamp))
    assert len(VOCABULARY.src) == RESERVED + 256 + 30


def test_casing_is_saved_with_the_subwords(tmp_path):
    learn(casing="truecase").save(tmp_path / "subwords.json")
    true = Vocabulary.load(tmp_path / "subwords.json").src
    capital, small = ENGLISH.tokenize(["The lamp", "the lamp"])
    assert true.ids(capital) == true.ids(small)
    assert round_trip("The lamp is in Paris.", true) == "The lamp is in Paris."
    assert round_trip("The İ in Paris.", learn(casing="lowercase").src) == "The İ in Paris.".lower()
