"""The cataphora suite on real text, against model-labelled sentences.

The labels cover every sentence of OntoGUM that came into the suite, with gold clusters or those of
`rules`, when only a pronoun without an earlier noun in its cluster counted. A sentence is True if
nothing before it tells what its pronoun stands for, and the next sentence does.
"""

import pytest

from anaphor.annotators.conll.documents import read_conll
from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.core.documents import Passage
from anaphor.evaluation.pronouns.resolution import resolve_pronouns

# By document, and the sentence's number from 1.
IS_CATAPHOR = {
    ("GUM_bio_higuchi", 14): False,
    ("GUM_bio_jerome", 19): False,
    ("GUM_bio_nida", 37): False,
    ("GUM_bio_padalecki", 33): False,
    ("GUM_conversation_gossip", 9): False,
    ("GUM_conversation_grounded", 159): False,
    ("GUM_court_insanity", 1): False,
    ("GUM_essay_distraction", 16): False,
    ("GUM_fiction_beast", 54): False,
    ("GUM_fiction_wedding", 39): False,
    ("GUM_news_afghan", 19): False,
    ("GUM_news_taxes", 19): False,
    ("GUM_podcast_brave", 19): False,
    ("GUM_speech_inauguration", 2): True,
    ("GUM_vlog_covid", 36): False,
    ("GUM_vlog_lipstick", 19): False,
    ("GUM_vlog_pizzeria", 108): False,
    ("GUM_vlog_pregnant", 9): False,
    ("GUM_voyage_tulsa", 65): False,
    ("GUM_whow_languages", 16): False,
}


@pytest.fixture(scope="module")
def documents(shared_data):
    names = sorted({name for name, _ in IS_CATAPHOR})
    return [*read_conll([shared_data / "ontogum/conllu" / f"{name}.conllu.gz" for name in names])]


def in_suite(passage, clusters):
    pronouns = resolve_pronouns(passage, clusters, range(len(passage.sentences)))
    cataphors = (pronoun for pronoun in pronouns if pronoun.is_cataphor and pronoun.distance == 1)
    return {(passage.id, pronoun.sentence + 1) for pronoun in cataphors}


def test_the_rules_annotator_puts_nothing_but_cataphors_into_the_suite(documents):
    passages = [document.passage for document in documents]
    found = map(in_suite, passages, RulesAnnotator().annotate(passages))
    assert [item for items in found for item in items if not IS_CATAPHOR.get(item)] == []


def test_gold_clusters_keep_the_true_cataphor_and_four_that_they_do_not_link_back(documents):
    found = [item for d in documents for item in in_suite(d.passage, d.clusters)]
    assert sorted(IS_CATAPHOR[item] for item in found) == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("text", "is_cataphor"),
    [
        ("Hello / Hello / he / Tom", True),
        ("Tom / Hello / Hello / he / Tom", False),
        ("him / Hello / he / Tom", False),
        ("Hello / we / Tom", False),
    ],
)
def test_a_pronoun_with_an_antecedent_or_of_the_speaker_is_no_cataphor(text, is_cataphor):
    words = text.split(" / ")
    cluster = [(at, at + 1) for at, word in enumerate(words) if word != "Hello"]
    assert bool(in_suite(Passage("1", [[word] for word in words]), [cluster])) == is_cataphor
