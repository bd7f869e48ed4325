import json
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.loading import load_annotator
from anaphor.core.documents import Document, Passage, tidy_clusters
from anaphor.corpus.stored import read_documents, scored_sentences, write_documents
from anaphor.corpus.synthetic.documents import generate_documents
from anaphor.evaluation.pronouns import cataphora
from anaphor.evaluation.pronouns.cataphora import (
    annotated_suite,
    describe_suite,
    generated_suite,
    read_subsets,
    subsets_of,
    why_no_examples,
)
from anaphor.evaluation.pronouns.resolution import (
    ANAPHORIC,
    CATAPHORIC,
    find_pronouns,
    read_pronouns,
    resolve_pronouns,
    sentences_with,
)
from anaphor.stages.tokenize import tokenize_side

STORY = ["Good morning.", "Yes.", "No.", "And here she comes:", "Anna is back.", "She is tired."]


@given(st.lists(st.lists(st.sampled_from(["It", "lamp", "US", "."]), max_size=3), max_size=7))
def test_distances_equal_those_of_a_search_through_every_mention(sentences):
    passage = Passage("1", sentences)
    cluster = [(at, at + 1) for at, token in enumerate(passage.tokens) if token != "."]
    named = [number for number, words in enumerate(sentences) if {"lamp", "US"} & {*words}]
    expected = [
        (number, min((other - number for other in named), key=lambda gap: (abs(gap), gap)))
        for number, words in enumerate(sentences)
        for word in words
        if word == "It" and named
    ]
    found = resolve_pronouns(passage, tidy_clusters([cluster]), range(len(sentences)))
    assert [(each.sentence, each.distance) for each in found] == expected
    starts = list(accumulate(map(len, sentences), initial=0))
    for each in found:
        at = starts[each.sentence + each.distance] + each.referent_start
        assert [passage.tokens[at]] == each.referent != ["It"]


def test_a_phrase_that_starts_with_a_pronoun_resolves_one_but_another_pronoun_does_not():
    passage = Passage("1", [["he", "left"], ["his", "son"], ["ours", "theirs"]])
    (found,) = resolve_pronouns(passage, [[(0, 1), (2, 4)], [(4, 5), (5, 6)]], range(3))
    assert (found.kind, found.referent) == (CATAPHORIC, ["his", "son"])


@pytest.fixture
def analyse(tmp_path):
    """Find the pronouns on the target side, and return what the suite is made from."""

    def run(*documents):
        files = [str(tmp_path / name) for name in ("held-out", "tokens", "pronouns")]
        write_documents(files[0], documents)
        tokenize_side(files[0], "tgt", "en", "spacy", files[1])
        find_pronouns(load_annotator("rules", "en", None, "cpu"), *files[1:])
        return files

    return run


def into_english(name, lines, context=0, lookahead=0):
    return Document(name, [line.upper() for line in lines], lines, context, lookahead)


def saved(suite, folder):
    files = [str(folder / name) for name in ("documents", "subsets", "export")]
    suite.save(*files)
    export = (folder / "export").read_text(encoding="utf-8").splitlines()
    return files[0], files[1], list(map(json.loads, export))


def test_sentences_are_numbered_as_they_are_scored(analyse):
    documents, _, path = analyse(into_english("a", STORY, 2, 1), into_english("b", STORY))
    _, english = scored_sentences(documents)
    assert sentences_with(CATAPHORIC, read_pronouns(path)) == [1, 6]
    assert [english[n] for n in sentences_with(ANAPHORIC, read_pronouns(path))] == [STORY[-1]]


@pytest.mark.parametrize(("reach", "first"), [(0, 1), (3, 0)])
def test_an_example_is_scored_on_the_pronouns_sentence_alone(
    analyse, tmp_path, monkeypatch, reach, first
):
    monkeypatch.setattr(cataphora, "_SPACY_MODEL", "not_installed")
    files = analyse(into_english("a", ["Hello."]), into_english("b", STORY, 1))
    documents, subsets, (record,) = saved(annotated_suite(*files, "rules", reach), tmp_path)
    assert scored_sentences(documents) == ([STORY[3].upper()], [STORY[3]])
    assert record["tgt"] == STORY[first:] and record["tgt"][record["current"]] == STORY[3]
    assert (record["id"], record["pronouns"], record["postcedents"]) == ("b/4", ["she"], ["Anna"])
    assert why_no_examples(subsets) is None and not any(read_subsets(subsets).values())
    assert "en_core_web_sm" in why_no_examples(subsets, "PROPN")


def test_spacys_model_sorts_the_postcedents(analyse, tmp_path):
    pytest.importorskip("en_core_web_sm")
    lamp = ["Now I can see it:", "Today the old lamp is in the kitchen."]
    files = analyse(into_english("a", STORY), into_english("b", lamp))
    _, subsets, _ = saved(annotated_suite(*files, "rules", 2), tmp_path)
    assert read_subsets(subsets) == {"DET": [1], "PROPN": [0], "NOUN": [0, 1]}
    assert "spaCy's en_core_web_sm" in describe_suite(subsets)


def test_an_empty_suite_says_so_and_still_gives_later_jobs_a_sentence(analyse, tmp_path):
    files = analyse(into_english("a", STORY[4:]))
    documents, subsets, export = saved(annotated_suite(*files, "rules", 2), tmp_path)
    assert len(list(read_documents(documents))) == 1 and not export
    assert "'rules' annotator give no" in why_no_examples(subsets)


def test_a_synthetic_suite_is_the_same_in_both_directions_and_says_what_made_it(tmp_path):
    _, _, forth = saved(generated_suite("en", "de", 40, 1, 2), tmp_path)
    _, subsets, back = saved(generated_suite("de", "en", 40, 1, 2), tmp_path)
    assert [(each["tgt"], each["src"]) for each in back] == [(e["src"], e["tgt"]) for e in forth]
    assert {each["id"] for each in forth} >= {
        f"{document.id}/{number}"
        for document in generate_documents("de", "held_out", 40, 1)
        for number, line in enumerate(document.src, start=1)
        if line.endswith(":")
    }
    postcedents = [each["postcedents"][0].lower() for each in forth]
    assert read_subsets(subsets)["DET"] == [
        number for number, text in enumerate(postcedents) if text.startswith(("a ", "an ", "the "))
    ]
    assert read_subsets(subsets)["NOUN"] == list(range(len(forth))) != []
    assert "generator's own clusters, and sorted by the generator's" in describe_suite(subsets)


@pytest.mark.parametrize(
    ("words", "tags", "subsets"),
    [
        ("his son", "PRON NOUN", "DET NOUN"),
        ("the man from Rome", "DET NOUN ADP PROPN", "DET NOUN"),
        ("Anna 's old dog", "PROPN PART ADJ NOUN", "NOUN"),
        ("aunt Mary , the cook", "NOUN PROPN PUNCT DET NOUN", "PROPN NOUN"),
        ("leaving", "VERB", ""),
    ],
)
def test_a_postcedent_is_sorted_by_its_first_word_and_its_head(words, tags, subsets):
    assert subsets_of(words.split(), tags.split()) == subsets.split()
