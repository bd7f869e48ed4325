"""What every tokenizer promises."""

import subprocess
import sys
import unicodedata
from functools import cache

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from anaphor.core.documents import MAX_SENTENCE_CHARACTERS
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.text.tokenizers.registry import default_tokenizer, load_tokenizer

EVERY_TOKENIZER = pytest.mark.parametrize(
    ("lang", "name"),
    [("en", "spacy"), ("vi", "spacy"), ("ja", "mecab"), ("zh", "jieba"), ("vi", "pyvi")],
)
SPACES = [" ", "  ", "\t", "\u00a0", "\u3000", "\u2028", "\x85", "\f", "\r", "\x1c"]
PIECES = [
    *["don't", "U.S.", "(", "...", "3,5", "https://a.org/b?c", "&amp;", "<b>", "|", "_", "_eos"],
    *["東京", "へ行きます。", "ｉＰｈｏｎｅ", "ﾃｽﾄ", "か\u3099", "𠮷", "我们", "喜欢，"],
    *["chúng ta", "hòa", "Vie\u0323\u0302t Nam", "\u0301", "\u1112\u1161\u11ab", "\u0958"],
    *["\0", "\u200b", "\ufeff", "👩‍🔬", "❤️", "EOS"],
]
LINES = st.lists(st.sampled_from(SPACES + PIECES) | st.text(max_size=3), max_size=12).map("".join)

load = cache(load_tokenizer)


def tokens(lang, line, name=None):
    return load(lang, name or default_tokenizer(lang)).tokenize([line])[0].tokens


def assert_covers(sentence, line):
    assert sentence.text == line
    position = 0
    for start, end in sentence.offsets:
        assert position <= start < end <= len(line)
        assert not line[position:start].strip()
        assert line[start:end] == line[start:end].strip()
        position = end
    assert not line[position:].strip()


@EVERY_TOKENIZER
@given(lines=st.lists(LINES, max_size=4))
@example(lines=["", *SPACES, *PIECES, "".join(PIECES), " ".join(PIECES)])
def test_tokens_cover_all_but_white_space(lang, name, lines):
    for sentence, line in zip(load(lang, name).tokenize(lines), lines, strict=True):
        assert_covers(sentence, line)


@EVERY_TOKENIZER
@pytest.mark.parametrize(
    "unit", ["a", "(", "ア", "我", "a.", "\u0301", " ", "x" * 999 + " "], ids=len
)
def test_the_longest_line_is_tokenized(lang, name, unit):
    line = unit * (MAX_SENTENCE_CHARACTERS // len(unit))
    assert_covers(load(lang, name).tokenize([line])[0], line)


@EVERY_TOKENIZER
@pytest.mark.parametrize("space", SPACES)
def test_the_kind_of_space_changes_no_token(lang, name, space):
    words = ["Hello", "東京", "iPhone", "15", "。"]
    assert tokens(lang, space.join(["", *words, ""]), name) == tokens(lang, " ".join(words), name)


@pytest.mark.parametrize(
    ("lang", "name", "line", "expected"),
    [
        ("en", "spacy", "I don't know.  Do you?", "I|do|n't|know|.|Do|you|?"),
        ("ja", "mecab", "私は\u3000iPhone を買った。", "私|は|iPhone|を|買っ|た|。"),
        ("zh", "jieba", "我们喜欢 Python\u3000语言。", "我们|喜欢|Python|语言|。"),
        ("vi", "pyvi", "Chúng tôi là sinh viên.", "Chúng tôi|là|sinh viên|."),
    ],
)
def test_words_are_found_in_composed_and_decomposed_text(lang, name, line, expected):
    for form in ("NFC", "NFD"):
        found = tokens(lang, unicodedata.normalize(form, line), name)
        assert "|".join(found) == unicodedata.normalize(form, expected)


@pytest.mark.parametrize(
    ("file", "lang", "name"),
    [
        ("src.eng", "en", "spacy"),
        ("ref.rus", "ru", "spacy"),
        ("ref.jpn", "ja", "mecab"),
        ("ref.zho-CN", "zh", "jieba"),
        ("ref.vie", "vi", "pyvi"),
        *(
            pytest.param(f"ref.{code}", lang, "spacy", marks=pytest.mark.slow)
            for code, lang in {
                "deu": "de",
                "fra": "fr",
                "por": "pt",
                "ron": "ro",
                "spa": "es",
            }.items()
        ),
    ],
)
def test_real_news_is_covered(shared_data, file, lang, name):
    lines = list(read_lines(shared_data / "ntrex" / f"newstest2019-{file}.txt"))
    assert len(lines) == 1997
    for sentence, line in zip(load(lang, name).tokenize(lines), lines, strict=True):
        assert_covers(sentence, line)


def test_spacy_by_runs_equals_spacy_on_whole_lines(shared_data):
    import spacy

    whole = spacy.blank("en").tokenizer
    for line in read_lines(shared_data / "ntrex" / "newstest2019-src.eng.txt"):
        assert tokens("en", line) == [token.text for token in whole(line) if not token.is_space]


@pytest.mark.parametrize(
    ("lang", "name"),
    [("de", "spacy"), ("pt_BR", "spacy"), ("JA", "mecab"), ("zh-CN", "jieba"), ("vi", "vncorenlp")],
)
def test_the_language_chooses_the_default(lang, name):
    assert default_tokenizer(lang) == name


def test_a_language_without_rules_is_tokenized_with_a_warning(caplog):
    assert load_tokenizer("qq").tokenize(["a, b"])[0].tokens == ["a", ",", "b"]
    assert "no rules for 'qq'" in caplog.text


def test_a_missing_package_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(AnaphorError, match=r"pip install .*\[zh\]"):
        load_tokenizer("zh")


def test_the_modules_import_with_the_standard_library_alone():
    import anaphor

    script = (
        f"import sys; sys.path.append({anaphor.__path__[0]!r} + '/..')\n"
        "from anaphor.text.tokenizers.registry import TOKENIZERS\n"
        "print(*(TOKENIZERS[name].name for name in TOKENIZERS))"
    )
    done = subprocess.run([sys.executable, "-IS", "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["spacy", "mecab", "jieba", "vncorenlp", "pyvi"], done.stderr
