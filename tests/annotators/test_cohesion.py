import sys

import pytest

from anaphor.annotators import cohesion
from anaphor.annotators.cohesion import cohesion_chains, has_wordnet
from anaphor.core.documents import Passage


def chains(*sentences, clusters=()):
    passage = Passage("", [sentence.split() for sentence in sentences])
    return [
        [" ".join(passage.tokens[start:end]) for start, end in chain]
        for chain in cohesion_chains(passage, list(clusters))
    ]


@pytest.fixture
def no_nltk(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk.corpus", None)
    cohesion._wordnet.cache_clear()
    yield
    cohesion._wordnet.cache_clear()


@pytest.mark.usefixtures("no_nltk")
class TestWithoutWordNet:
    def test_relatives_are_not_found(self):
        assert not has_wordnet()
        assert chains("a car", "an automobile") == []

    def test_content_words_repeat_and_function_words_do_not(self):
        found = chains("Lamps are in the garden .", "They are the lamps of it .", "", "It .")
        assert found == [["Lamps", "lamps"]]

    def test_coreference_is_kept_beside_a_repetition_within_it(self):
        found = chains("the lamp fell", "the lamp and it", clusters=[[(0, 2), (3, 5), (6, 7)]])
        assert found == [["the lamp", "the lamp", "it"], ["lamp", "lamp"]]

    def test_a_chain_that_is_found_twice_is_given_once(self):
        assert chains("Ann came", "Ann left", clusters=[[(0, 1), (2, 3)]]) == [["Ann", "Ann"]]

    def test_a_chain_must_leave_its_sentence(self):
        assert chains("dog eat dog", "Ann hurt herself", clusters=[[(3, 4), (5, 6)]]) == []

    @pytest.mark.parametrize("sentences", [(), ("",), ("word",), (". 1", ". 1")])
    def test_next_to_no_text_has_no_chains(self, sentences):
        assert chains(*sentences) == []


@pytest.mark.slow
def test_wordnet_ties_synonyms_and_hypernyms_but_not_siblings():
    if not has_wordnet():
        pytest.skip("needs NLTK's WordNet")
    assert chains("the cars", "an automobile") == [["cars", "automobile"]]
    assert chains("a poodle", "the dog") == [["poodle", "dog"]]
    assert chains("the dog", "a poodle") == [["dog", "poodle"]]
    assert chains("a poodle", "the corgi") == []
