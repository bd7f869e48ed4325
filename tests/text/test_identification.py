import pytest

from anaphor import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.corpus.synthetic.language import LANGUAGES
from anaphor.text.identification import other_language, require_language
from tests.parallel_text import ENGLISH, FRENCH, GERMAN, JAPANESE

TEXTS = {"en": ENGLISH, "de": GERMAN, "fr": FRENCH, "ja": JAPANESE}


@pytest.mark.parametrize("stated", [*TEXTS, "zh", "nl"])
def test_a_dozen_sentences_show_their_language(stated):
    for lang, lines in TEXTS.items():
        assert other_language(lines, stated) == (None if lang == stated else lang)


@pytest.mark.parametrize("stated", ["de-CH", "de_DE", "deu", "German"])
def test_a_refusal_names_both_languages_however_the_code_is_spelt(stated):
    require_language(GERMAN, stated, "the reference")
    with pytest.raises(AnaphorError, match=r"a\.txt: the reference is in French, not in"):
        require_language(FRENCH, stated, "the reference", "a.txt")


@pytest.mark.parametrize("stated", ["", "und", "gsw", "bar", "hi-Latn"])
def test_a_language_that_the_identifier_does_not_know_passes(stated):
    assert other_language(GERMAN, stated) is None


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ENGLISH[:2],
        [f"This is sentence {number}." for number in range(500)],
        [f"https://example.org/{line.replace(' ', '-')}" for line in ENGLISH],
        [*ENGLISH, *GERMAN],
        [
            "Angela Merkel, New York Times, Manchester United, The Rolling Stones, Bank of America",
            "Game of Thrones, Barack Obama, Wall Street Journal, Star Wars: The Last Jedi",
            "Microsoft Windows Server, World Health Organization, Harry Potter, House of Cards",
        ],
    ],
    ids=["none", "short", "monotonous", "addresses", "mixed", "names"],
)
def test_doubtful_text_passes(lines):
    assert other_language(lines, "de") is None


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_synthetic_corpora_are_in_their_languages(lang):
    documents = [*generate_documents(lang, "train", 30, 1)]
    assert other_language([line for each in documents for line in each.src], "en") is None
    assert other_language([line for each in documents for line in each.tgt], lang) is None


@pytest.mark.parametrize(
    ("name", "close"),
    [("deu", "de"), ("jpn", "ja"), ("por", "gl"), ("rus", "ru"), ("spa", "an"), ("zho-CN", "yue")],
)
def test_no_stretch_of_news_is_refused_and_a_close_language_passes(shared_data, name, close):
    lines = [*read_lines(shared_data / f"ntrex/newstest2019-ref.{name}.txt")]
    assert not any(other_language(lines[n : n + 5], name) for n in range(0, len(lines), 5))
    assert other_language(lines, close) is None and other_language(lines, "en")
