import pytest

from anaphor.evaluation.discourse.word_lists import word_list
from anaphor.text.agreement import bundled_table, read_table
from anaphor.text.language_files import languages_with


@pytest.mark.parametrize("lang", languages_with("negatives.yaml"))
def test_negatives_swap_the_pronouns_that_cases_tell_apart(lang):
    genders = word_list(lang).genders.values()
    singular = zip(*(gender.singular.split() for gender in genders), strict=True)
    plural = zip(*(gender.plural.split() for gender in genders), strict=True)
    choices = {frozenset(role) for role in (*singular, *plural) if len({*role}) > 1}
    assert {*map(frozenset, read_table(bundled_table("en", lang)).forms)} == choices
