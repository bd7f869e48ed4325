import subprocess
import sys

import pytest

from anaphor.core.languages import base_language, is_language, language_name, language_tag


@pytest.mark.parametrize(
    ("code", "labels"),
    [
        ("de", ["DE", "deu", "ger", "German", "Deutsch", "de_AT", "deu_Latn"]),
        ("zh", ["zho_CN", "chi", "cmn", "Chinese"]),
        ("pt", ["pt-BR", "português", "Brazilian Portuguese"]),
        ("ar", ["ara", "arb_Arab"]),
        ("sv", ["swe_Latn", "Swedish", "svenska"]),
    ],
)
def test_a_language_has_many_names(code, labels):
    assert {*map(base_language, labels)} == {code}


def test_words_of_headers_and_file_names_are_no_languages():
    words = "id no src tgt ref hyp doc dev txt tsv ids text source train polished germany lp"
    assert not [*filter(is_language, words.split())]
    assert language_tag("Polished") == "polished"
    assert all(map(is_language, ["sv", "Swahili", "fra"]))


def test_a_name_is_english_and_an_unknown_label_stays():
    labels = ["sv", "deu", "pt_BR", "xx", "Old Frisian", ""]
    expected = ["Swedish", "German", "Portuguese (Brazil)", "xx", "Old Frisian", ""]
    assert [*map(language_name, labels)] == expected


def test_codes_of_two_letters_need_no_library():
    code = """
import sys
sys.modules["langcodes"] = None
from anaphor.core.languages import base_language, labels_of
print(base_language("pt_BR"), *labels_of("de", ["de_DE", "en_XX"]))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "pt de_DE\n"
