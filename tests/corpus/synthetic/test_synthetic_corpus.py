"""The corpus is checked from its text, as a reader would, and not from the generator's records."""

import hashlib
import re
from collections import Counter
from functools import cache
from itertools import combinations, pairwise

import pytest

from anaphor.core.errors import AnaphorError
from anaphor.corpus.synthetic import splits
from anaphor.corpus.synthetic.documents import generate_documents, generate_gold
from anaphor.corpus.synthetic.language import LANGUAGES, load_language
from anaphor.corpus.synthetic.suite import generate_suite, pronoun_genders

GERMAN_PRONOUNS = {
    **dict.fromkeys(["armchair", "bucket", "hat", "mirror"], ("er", "ihn")),
    **dict.fromkeys(["ring", "spoon", "suitcase", "table"], ("er", "ihn")),
    **dict.fromkeys(["bag", "blanket", "bottle", "cup"], ("sie",)),
    **dict.fromkeys(["drum", "lamp", "lantern", "necklace"], ("sie",)),
    **dict.fromkeys(["bed", "bicycle", "book", "dress"], ("es",)),
    **dict.fromkeys(["knife", "phone", "towel", "tray"], ("es",)),
}
THINGS = set(GERMAN_PRONOUNS)


def words(sentence):
    return re.findall(r"\w+", sentence.lower())


def last_named(sentences, index, names):
    """The nearest of `names` in the three sentences before `index`, and its distance."""
    for distance in range(1, min(index, 3) + 1):
        if found := set(words(sentences[index - distance])) & set(names):
            (name,) = found
            return name, distance
    raise AssertionError(f"nothing to refer to in {sentences[: index + 1]}")


def sentences_with(word, tgt):
    for document in corpus(tgt):
        for index, sentence in enumerate(document.src):
            if word in words(sentence):
                yield document.src, index, document.tgt[index]


@cache
def corpus(tgt):
    return list(generate_documents(tgt, "train", 300, seed=1))


@cache
def suite(tgt):
    return generate_suite(tgt, 18, seed=1)


@cache
def cataphors(tgt):
    return generate_suite(tgt, 30, 1, "cataphors")


def test_a_seed_gives_the_same_text_everywhere():
    """Published demo scores depend on this text. If it has to change, measure them again."""
    text = "\n".join(line for document in corpus("de") for line in (*document.src, *document.tgt))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "c6c3742a1481"
    assert list(generate_documents("de", "train", 5, seed=1)) == corpus("de")[:5]
    assert list(generate_documents("de", "train", 5, seed=2)) != corpus("de")[:5]


@pytest.mark.parametrize("tgt", LANGUAGES)
def test_every_language_translates_the_same_english(tgt):
    english, target = load_language("en"), load_language(tgt)
    assert list(target.patterns) == list(english.patterns)
    assert all(list(target.words[slot]) == list(english.words[slot]) for slot in target.words)
    for document, german in zip(corpus(tgt), corpus("de"), strict=True):
        assert document.src == german.src
        assert len(document.tgt) == len(document.src)
        for sentence in document.tgt:
            assert not re.search(r"[{}]|  |^ | $", sentence)
            assert not sentence.lstrip("¿¡")[0].islower()


@pytest.mark.parametrize(
    ("tgt", "expected"),
    [
        ("de", "Anna hat sie gestern gekauft."),
        ("es", "Anna la compró ayer."),
        ("fr", "Anna l'a achetée hier."),
        ("ja", "アンナは昨日それを買いました。"),
        ("pt", "A Anna comprou-a ontem."),
        ("ro", "Anna a cumpărat-o ieri."),
        ("ru", "Анна вчера её купила."),
        ("vi", "Hôm qua Anna đã mua nó."),
        ("zh", "安娜昨天把它买下了。"),
    ],
)
def test_words_agree(tgt, expected):
    filling = {"person": "anna", "verb": "buy", "thing": "bottle"}
    assert load_language(tgt).say("person_did_it", filling) == expected


@pytest.mark.parametrize("tgt", ["de", "ru", "es", "fr", "pt"])
def test_things_are_balanced_over_genders(tgt):
    genders = Counter(forms["class"] for forms in load_language(tgt).words["thing"].values())
    assert set(genders.values()) == {len(THINGS) // pronoun_genders(tgt)}


def test_documents_are_short_with_a_small_vocabulary_and_many_pronouns():
    sentences = [words(sentence) for document in corpus("de") for sentence in document.src]
    assert {len(document.src) for document in corpus("de")} == set(range(6, 11))
    assert all(4 <= len(sentence) <= 9 for sentence in sentences)
    assert len({word for sentence in sentences for word in sentence}) <= 150
    assert 0.3 < sum("it" in sentence for sentence in sentences) / len(sentences) < 0.4


def test_it_is_the_thing_named_last_or_after_a_colon_the_thing_named_next():
    distances = Counter()
    for src, index, translation in sentences_with("it", "de"):
        assert not THINGS & set(words(src[index]))
        if src[index].endswith(":"):
            (thing,), distance = THINGS & set(words(src[index + 1])), -1
        else:
            thing, distance = last_named(src, index, THINGS)
        assert set(GERMAN_PRONOUNS[thing]) & set(words(translation))
        distances[distance] += 1
    assert set(distances) == {-1, 1, 2, 3}
    assert min(distances.values()) > 80


def test_the_form_of_address_decides_politeness():
    seen = set()
    for src, index, translation in sentences_with("you", "de"):
        address, _ = last_named(src, index, ["smith", "mum", "dad"])
        assert translation.split()[1] == ("Sie" if address == "smith" else "du")
        seen.add(address)
    assert len(seen) == 3


def test_context_decides_whether_vietnamese_we_includes_the_listener():
    seen = set()
    for src, index, translation in sentences_with("we", "vi"):
        inclusive = any("Let us" in sentence for sentence in src[max(0, index - 3) : index])
        assert inclusive != any(
            " and I " in sentence for sentence in src[max(0, index - 3) : index]
        )
        assert ("chúng ta" if inclusive else "chúng tôi") in translation.lower()
        seen.add(inclusive)
    assert seen == {True, False}


def test_held_out_text_stays_out_of_training_even_when_drawn_from_one_stream(monkeypatch):
    draw = splits.draw_stories
    monkeypatch.setattr(splits, "draw_stories", lambda seed: draw("suite 1"))
    train, valid, test, held_out = (
        {tuple(document.src) for document in generate_documents("de", split, count, seed=1)}
        for split, count in [("train", 1500), ("valid", 30), ("test", 30), ("held_out", 60)]
    )
    assert not any(one & other for one, other in combinations([train, valid, test, held_out], 2))
    trained_pairs = {pair for src in train for pair in pairwise(src)}
    assert not trained_pairs & {tuple(example.src[-2:]) for example in suite("de")}


@pytest.mark.parametrize("tgt", ["de", "ru", "es", "fr", "pt", "ro"])
def test_the_suite_is_balanced_and_its_candidates_differ_only_at_the_end(tgt):
    cells = Counter((example.correct, example.distance) for example in suite(tgt))
    assert len(cells) == 3 * pronoun_genders(tgt)
    assert set(cells.values()) == {18 // len(cells)}
    assert len({tuple(example.src) for example in suite(tgt)}) == 18
    for example in suite(tgt):
        assert 2 <= len(example.src) <= 4
        assert "it" in words(example.src[-1])
        assert not example.src[-1].endswith(":")
        assert last_named(example.src, len(example.src) - 1, THINGS)[1] == example.distance
        assert not any("it" in words(between) for between in example.src[-example.distance : -1])
        assert {len(candidate) for candidate in example.candidates} == {len(example.src)}
        assert len({tuple(candidate[:-1]) for candidate in example.candidates}) == 1
        assert len({candidate[-1] for candidate in example.candidates}) == pronoun_genders(tgt)


def test_the_right_candidate_has_the_antecedents_pronoun():
    for example in suite("de"):
        thing, _ = last_named(example.src, len(example.src) - 1, THINGS)
        endings = [Counter(words(candidate[-1])) for candidate in example.candidates]
        right = endings.pop(example.correct)
        for wrong in endings:
            (pronoun,) = right - wrong
            assert pronoun in GERMAN_PRONOUNS[thing]


@pytest.mark.parametrize("tgt", ["de", "ru", "es", "fr", "pt", "ro"])
def test_the_cataphora_suite_is_balanced_and_its_candidates_differ_only_at_the_pronoun(tgt):
    genders = pronoun_genders(tgt)
    right = Counter(example.correct for example in cataphors(tgt))
    assert right == dict.fromkeys(range(genders), 30 // genders)
    assert len({tuple(example.src) for example in cataphors(tgt)}) == 30
    for example in cataphors(tgt):
        index = len(example.src) - 1 - example.lookahead
        assert example.distance == -1
        assert 0 <= index <= 3
        assert 1 <= example.lookahead <= 3
        variants = [len(set(each)) for each in zip(*example.candidates, strict=True)]
        assert variants == [1] * index + [genders] + [1] * example.lookahead


def test_only_the_next_sentence_gives_a_cataphors_gender():
    for example in cataphors("de"):
        src, index = example.src, len(example.src) - 1 - example.lookahead
        assert "it" in words(src[index])
        (thing,) = THINGS & set(words(src[index + 1]))
        assert [thing in words(sentence) for sentence in src].count(True) == 1
        for later in range(index + 2, len(src)):
            if "it" in words(src[later]) and not src[later].endswith(":"):
                assert last_named(src, later, THINGS)[0] != thing
        assert set(GERMAN_PRONOUNS[thing]) & set(words(example.candidates[example.correct][index]))


def test_cataphors_come_from_the_held_out_documents():
    held_out = ["\n".join(each.src) for each in generate_documents("de", "held_out", 150, seed=1)]
    for example in cataphors("de"):
        assert any("\n".join(example.src) in document for document in held_out)


def test_the_size_of_a_suite_is_rounded_up_to_keep_it_balanced():
    assert len(generate_suite("de", 1, seed=1)) == 9
    assert len(generate_suite("de", 1, 1, "cataphors")) == 3


@pytest.mark.parametrize("name", ["pronouns", "cataphors"])
@pytest.mark.parametrize("tgt", ["ja", "vi", "zh"])
def test_a_language_without_gender_has_no_suite(tgt, name):
    assert pronoun_genders(tgt) == 1
    with pytest.raises(AnaphorError, match="no contrastive suite"):
        generate_suite(tgt, 9, 1, name)


@pytest.mark.parametrize(
    ("tgt", "split", "message"), [("it", "train", "has no 'it'"), ("de", "dev", "unknown split")]
)
def test_unknown_names_are_refused(tgt, split, message):
    with pytest.raises(AnaphorError, match=message):
        next(generate_documents(tgt, split, 1, seed=1))


def test_gold_clusters_join_each_it_to_its_noun():
    for gold, document in zip(generate_gold("de", "train", 300, 1), corpus("de"), strict=True):
        assert gold.document == document
        tokens = [token.lower() for token in gold.passage.tokens]
        sentence_of = [i for i, sentence in enumerate(gold.passage.sentences) for _ in sentence]
        cluster_of = {start: cluster for cluster in gold.clusters for start, _ in cluster}
        for position in (i for i, token in enumerate(tokens) if token == "it"):
            index = sentence_of[position]
            (noun,) = {tokens[end - 1] for _, end in cluster_of[position]} - {"it"}
            if document.src[index].endswith(":"):
                assert noun in words(document.src[index + 1])
            else:
                assert noun == last_named(document.src, index, THINGS)[0]


def test_gold_tokens_are_spacys_and_postcedents_come_in_three_kinds():
    from anaphor.text.tokenizers.registry import load_tokenizer

    tokenizer, postcedents = load_tokenizer("en"), set()
    for gold in generate_gold("de", "train", 300, seed=1):
        tokenized = tokenizer.tokenize(gold.document.src)
        assert [sentence.tokens for sentence in tokenized] == gold.passage.sentences
        starts = {start for cluster in gold.clusters for start, _ in cluster}
        for position, token in enumerate(gold.passage.tokens):
            if token == ":":
                assert position + 1 in starts
                postcedents.add(gold.tags[position + 1])
    assert postcedents == {"DET", "PROPN", "NOUN"}
