import hashlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.conll.documents import read_conll
from anaphor.annotators.conll.files import split_files
from anaphor.annotators.conll.metrics import coreference_counts, coreference_scores
from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.core.documents import Passage, tidy_clusters
from anaphor.corpus.synthetic.documents import generate_gold
from tests.annotators.rules.score_it import PRONOUNS, score_it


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
    "reported clause": "We bought a tent . / It is said that prices rose .",
    "raising": "We bought a tent . / It seems that prices rose .",
    "turning out": "We bought a tent . / It turned out that prices rose .",
    "object for a clause": "We bought a tent . / They made it easy to pay .",
    "topic phrase": "We bought a tent . / When it comes to prices , ask Tom .",
    "a clause, not a setting": "The boys ran all the way home in the rain . / It was fun .",
    "too": "We bought [a tent]1 . / [It]1 is too heavy to carry .",
    "second verb": "Tom took [a book]1 and opened [it]1 .",
    "contact clause": "Tom brought [the clock I made]1 , and a teacher broke [it]1 .",
    "relative clause": "[The clock that Tom made]1 was loud , so a teacher broke [it]1 .",
    "demonstrative": "[This]1 is wonderful , and [it]1 is very cheap .",
    "one": "We took [one of the boxes]1 and opened [it]1 .",
    "cataphora": "Tom bought a tent . / Then we saw [it]1 : / [A bear]1 stood there .",
    "colon after a clause": "[Tom]1 came . / This is how [he]1 won : / The waiter fell .",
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
- , . : " ( ) who 2020 one this they seems hard n't about itself to 猫 É"""


@given(st.lists(st.lists(st.sampled_from([*WORDS.split(), "", " "]), max_size=40), max_size=6))
def test_any_tokens_give_well_formed_clusters(sentences):
    passage = Passage("1", sentences)
    [clusters] = RulesAnnotator().annotate([passage])
    mentions = [span for cluster in clusters for span in cluster]
    assert clusters == tidy_clusters(clusters)
    assert len(set(mentions)) == len(mentions)
    assert all(0 <= start < end <= len(passage.tokens) for start, end in mentions)
    for pronoun, antecedents in RulesAnnotator().antecedents(passage).items():
        chances = [antecedent.probability for antecedent in antecedents]
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) < 1
        assert all(start <= head < end and head < pronoun for start, end, head, _ in antecedents)


def test_antecedents_lead_through_pronouns_to_the_head_of_a_noun_phrase():
    passage = passage_of("The roof of the barn fell . / It was old , and Tom sold it .")
    found = RulesAnnotator().antecedents(passage)
    assert {pronoun: ranked[0][:3] for pronoun, ranked in found.items()} == {
        7: (0, 5, 1),
        14: (0, 5, 1),
    }


def test_an_it_that_judges_is_less_likely_a_thing_than_one_that_is_handled():
    def chance(ending):
        [ranked] = RulesAnnotator().antecedents(passage_of(f"Tom saw a tent . / {ending}")).values()
        return ranked[0].probability

    assert (
        chance("Jane folded it .") > chance("Jane doubted it .") > chance("Jane said it was true .")
    )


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


def test_the_synthetic_corpus_keeps_the_clusters_on_which_the_demo_was_scored():
    documents = [gold.passage.sentences for gold in generate_gold("de", "train", 300, seed=1)]
    windows = [lines[max(end - 3, 0) : end + 1] for lines in documents for end in range(len(lines))]
    clusters = RulesAnnotator().annotate([Passage("1", window) for window in windows])
    assert hashlib.sha256(repr(clusters).encode()).hexdigest()[:16] == "60d1ba0c2d09c243"


def test_a_link_of_it_is_right_if_its_nearest_mention_is_in_the_keys_cluster(tmp_path):
    rows = ["a (1", "cup 1)", "tea -", "it (1)", "it (1)", "it -", "it (1)"]
    (tmp_path / "key.conll").write_text("\n".join(rows))
    keys = list(read_conll(tmp_path / "key.conll"))
    response = [[(2, 3), (3, 4), (4, 5)]]  # a wrong noun, a right pronoun, and a missed link
    assert score_it(keys, [response]) == pytest.approx((50, 100 / 3, 40))
    assert score_it(keys, [response], PRONOUNS) == (0, 0, 0)


def test_quality_on_ontogum_development_data(shared_data):
    folder = shared_data / "ontogum"
    documents = list(read_conll(split_files(folder / "conll", folder / "splits.md", "dev")))
    results = RulesAnnotator().annotate([document.passage for document in documents])
    counts = map(coreference_counts, (document.clusters for document in documents), results)
    assert coreference_scores(counts).conll > 57
    assert score_it(documents, results)[2] > 51
