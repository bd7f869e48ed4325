import numpy as np
import pytest

from anaphor.evaluation.collapse import why_collapsed, why_unlinked


def sentences(distinct, total=100):
    return [f"Satz {number % distinct:03}" for number in range(total)]


def test_repetition_is_judged_against_the_references():
    assert why_collapsed(sentences(49), sentences(100)) == (
        "49 distinct among 100 sentences, against 100"
    )
    assert why_collapsed(sentences(50), sentences(100)) is None
    assert why_collapsed(sentences(3), sentences(4)) is None


def test_a_stock_sentence_shows_though_the_rest_varies():
    def with_stock(times):
        return why_collapsed(["Ja, gern."] * times + sentences(100)[times:], sentences(100))

    assert with_stock(32) == "its 5 commonest sentences make up 36%, against 5%"
    assert with_stock(31) is None


def test_a_few_sentences_cannot_show_repetition():
    assert why_collapsed(sentences(1, 19), sentences(19, 19)) is None
    assert why_collapsed(sentences(1, 20), sentences(20, 20))


@pytest.mark.parametrize(
    ("hypothesis", "figures"),
    [("它 很 旧", None), ("它   旧", "2 characters, against 6"), ("", "0 characters, against 6")],
)
def test_length_is_in_characters_without_spaces(hypothesis, figures):
    assert why_collapsed([hypothesis], ["这盏灯很旧了"]) == figures


def test_both_signs_are_given():
    assert why_collapsed(["."] * 100, sentences(100)) == (
        "1 distinct among 100 sentences, against 100, and 100 characters, against 700"
    )


@pytest.mark.parametrize(
    ("predicted", "expected", "idle"),
    [(0, 1, True), (4, 100, True), (5, 100, False), (0, 0, False)],
)
def test_a_head_is_idle_only_where_there_is_something_to_link(predicted, expected, idle):
    assert bool(why_unlinked(np.array([[0, predicted, 0], [0, 0, expected]]))) == idle
