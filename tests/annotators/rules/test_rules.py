import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.conll import read_conll, split_files
from anaphor.annotators.conll.metrics import coreference_counts, coreference_scores
from anaphor.annotators.rules import RulesAnnotator
from anaphor.core.documents import Passage, tidy_clusters
from anaphor.corpus.synthetic import generate_gold


def passage_of(text):
    return Passage("1", [line.split() for line in text.split(" / ")])


def bracketed(text):
    """Return the text with each mention as `[words]N`, N being the number of its cluster."""
    passage = passage_of(text)
    words = passage.tokens
    [clusters] = RulesAnnotator().annotate([passage])
    mentions = [(span, number) for number, cluster in enumerate(clusters, 1) for span in cluster]
    for (start, end), number in sorted(mentions, key=lambda each: each[0][1] - each[0][0]):
        words[start] = f"[{words[start]}"
        words[end - 1] += f"]{number}"
    return " ".join(words)


CASES = {
    "gender": "[Nora]1 met [her]1 uncle . / [She]1 laughed .",
    "two genders": "[The king]1 thanked [the queen]2 . / [She]2 ignored [him]1 .",
    "number": "[The dogs]1 chased [a van]2 . / [It]2 escaped [them]1 .",
    "animacy": "[The teacher]1 opened [a window]2 . / [It]2 frightened [her]1 .",
    "subject first": "[The printer]1 is next to the scanner . / [It]1 is broken .",
    "object before setting": "We left [the ladder]1 in the yard . / Someone stole [it]1 .",
    "across a distractor": "I found [a coin]1 . / The boys were in the street . / Tom took [it]1 .",
    "not the clause's subject": "[Jane]1 arrived . / Susan greeted [her]1 .",
    "reflexive": "Jane arrived . / [Susan]1 blamed [herself]1 .",
    "gender is kept": "Tom called [the doctor]1 and [she]1 came .",
    "coordination": "[Tom and Jane]1 arrived . / [They]1 were late .",
    "speaker in a pair": "[Tom and I]1 arrived . / [We]1 were late .",
    "surname": "[Ada Lovelace]1 wrote notes . / Historians admire [Lovelace]1 .",
    "acronym": "They joined [the World Health Organization]1 . / [The WHO]1 grew .",
    "genitive": "[Kenya]1 voted . / [Kenya 's]1 farmers cheered .",
    "repeated head": "We saw [a red barn]1 . / [The barn]1 was empty .",
    "new modifier": "We saw a red barn . / The green barn was empty .",
    "indefinite": "We saw a barn . / A barn is useful .",
    "of phrase": "[The roof of the barn]1 fell . / [It]1 was old .",
    "persons": "[I]1 told [you]2 that [my]1 car is [yours]2 .",
    "quotation": '[I]1 waited . / " [I]2 lost [my]2 key , " said a boy . / [I]1 sighed .',
    "weather": "We bought a tent . / It is raining .",
    "extraposition": "We bought a tent . / It is clear that prices rose .",
    "cataphora": "Tom bought a tent . / Then we saw [it]1 : / [A bear]1 stood there .",
    "colon of speech": "[Tom]1 came . / [He]1 said : / The waiter is here .",
    "contractions": "[Jane]1 is n’t here . / [She]1 ’s asleep .",
    "sentences in a segment": "[Jane]1 bought [a kite]2 . [She]1 likes [it]2 .",
}


@pytest.mark.parametrize("expected", CASES.values(), ids=CASES)
def test_links(expected):
    assert bracketed(re.sub(r"\[|\]\d", "", expected)) == expected.replace(" / ", " ")


@pytest.mark.parametrize("sentences", [[], [[]], [["it"]], [["."], [], ["!", "?"]], [[":"]]])
def test_next_to_nothing_has_no_clusters(sentences):
    assert RulesAnnotator().annotate([Passage("1", sentences)]) == [[]]


WORDS = """it It he her I they the a that all and of in is said Ann Berg Mr US dog dogs old saw 's '
- , . : " ( ) who 2020 itself to 猫 É"""


@given(st.lists(st.lists(st.sampled_from([*WORDS.split(), "", " "]), max_size=40), max_size=6))
def test_any_tokens_give_well_formed_clusters(sentences):
    passage = Passage("1", sentences)
    [clusters] = RulesAnnotator().annotate([passage])
    mentions = [span for cluster in clusters for span in cluster]
    assert clusters == tidy_clusters(clusters)
    assert len(set(mentions)) == len(mentions)
    assert all(0 <= start < end <= len(passage.tokens) for start, end in mentions)


def test_a_long_text_with_no_breaks_is_resolved_to_its_end():
    tokens = ["Jane", "lost", "her", "key", "and"] * 10_000
    [clusters] = RulesAnnotator().annotate([Passage("1", [tokens])])
    assert clusters[0][-1] == (49_997, 49_998)


def test_earlier_windows_leave_no_trace():
    sentences = next(generate_gold("de", "valid", 1, seed=1)).passage.sentences
    windows = [Passage("1", sentences[max(end - 4, 0) : end]) for end in range(len(sentences))]
    alone = [RulesAnnotator().annotate([window])[0] for window in windows]
    assert RulesAnnotator().annotate(windows) == alone


def test_finds_the_antecedents_of_the_synthetic_corpus():
    documents = list(generate_gold("de", "valid", 100, seed=1))
    results = RulesAnnotator().annotate([document.passage for document in documents])
    right = []
    for document, clusters in zip(documents, results, strict=True):
        words = [token.lower() for token in document.passage.tokens]
        found = {start: cluster for cluster in clusters for start, _ in cluster}
        for gold in document.clusters:
            noun = next((start for start, _ in gold if words[start] != "it"), None)
            pronouns = [start for start, _ in gold if words[start] == "it"]
            right += [noun in dict(found.get(start, [])) for start in pronouns]
    assert sum(right) / len(right) > 0.95


def test_quality_on_ontogum_development_data(shared_data):
    folder = shared_data / "ontogum"
    documents = list(read_conll(split_files(folder / "conll", folder / "splits.md", "dev")))
    results = RulesAnnotator().annotate([document.passage for document in documents])
    counts = map(coreference_counts, (document.clusters for document in documents), results)
    assert coreference_scores(counts).conll > 55
