import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor import Document, Engine
from anaphor.analysis.probe import Probe
from anaphor.analysis.probe_conditions import SWAPPED, conditions_of
from anaphor.analysis.sampling import sample_documents
from anaphor.engines.joined_context import JoinedContext
from anaphor.engines.options import Options
from tests.engines.genders import NOUNS, Blind, Joins, Reads, german

SIZES = st.lists(st.integers(1, 9), min_size=2, max_size=6)
OPTIONS = Options("toy")


def numbered(sizes):
    texts = [[f"{place}.{n}" for n in range(size)] for place, size in enumerate(sizes)]
    return [Document("", text, [f"t{line}" for line in text]) for text in texts]


def stories(count, pronouns=1):
    """Each has a noun, and then sentences whose pronoun takes its gender."""
    for number in range(count):
        first = f"The {[*NOUNS][number % 3]} {number}."
        src = [first, *(f"It is {number}.{n} years old." for n in range(pronouns))]
        yield Document(str(number), src, [german(line, first) for line in src])


def probed(engine, documents):
    return Probe(engine, OPTIONS, [*documents])


class Simulated(Engine):
    """It reads its context in a share of the sentences, and varies a share of its replies. With
    `clustered`, that variation falls on a quarter of the documents, as on a hard topic."""

    def __init__(self, seed, varies, reads=0.0, clustered=False):
        super().__init__("en", "de", "cpu")
        self.random, self.seed = random.Random(seed), seed
        self.varies, self.reads, self.clustered = varies, reads, clustered

    def translate(self, documents):
        for window in documents:
            *before, sentence = window.src
            reads = random.Random(f"{self.seed} {sentence}").random() < self.reads
            line = german(sentence, " ".join(before) * reads)
            is_hard = int(sentence.split()[2].split(".")[0]) % 4 == 0
            share = self.varies * (4 * is_hard if self.clustered else 1)
            varies = self.random.random() < share
            yield f"{self.random.choice(['Nun,', 'Ja,', 'Also,'])} {line}" if varies else line


def claims(engines):
    """Return the shares of engines that are said to use their context, and to gain from it."""
    corpus = [*stories(40, pronouns=3)]
    verdicts = [probed(engine, corpus).verdict for engine in engines]
    uses, helps = zip(*((v.uses_context is True, v.helps is True) for v in verdicts), strict=True)
    return sum(uses) / len(uses), sum(helps) / len(helps)


def test_an_engine_that_only_varies_is_seldom_said_to_use_its_context():
    shares = [0.01, 0.02, 0.05, 0.1, 0.2]
    uses, helps = claims(Simulated(n, shares[n % 5], clustered=n % 2) for n in range(200))
    print(f"uses {uses:.1%}, helps {helps:.1%}")
    assert uses <= 0.05 and helps <= 0.025


def test_an_engine_that_reads_its_context_is_found_in_spite_of_noise():
    uses, helps = claims(Simulated(seed, 0.05, reads=0.5) for seed in range(20))
    assert uses >= 0.9 and helps >= 0.5


@pytest.mark.slow
@pytest.mark.parametrize("varies", [0.01, 0.05, 0.2])
@pytest.mark.parametrize("reads", [0, 0.1, 0.25])
def test_the_errors_and_the_power_of_the_verdict(varies, reads):
    uses, helps = claims(Simulated(seed, varies, reads) for seed in range(200))
    print(f"varies {varies:.0%}, reads {reads:.0%}: uses {uses:.1%}, helps {helps:.1%}")
    assert uses > 0.1 if reads else uses <= 0.05


class SeedsEachCall(Engine):
    """Its noise hangs on a request's place and length, as rounding does on a batch."""

    def translate(self, documents):
        draws = random.Random(0)
        for window in documents:
            noise = (draws.randrange(999) + len(" ".join(window.src))) % 7 == 0
            yield german(window.src[-1], "") + " Ja." * noise


def test_noise_that_a_second_call_would_copy_is_still_noise():
    found = probed(SeedsEachCall("en", "de", "cpu"), stories(200))
    assert found.outputs["repeat"] != found.outputs["true"]
    assert (found.verdict.uses_context, found.verdict.helps) == (False, False)


def changing(change):
    """Return an engine whose line is `change` of the context-free one and the context."""
    engine = Blind("en", "de", "cpu")
    engine.translate = lambda windows: [change(german(w.src[-1], ""), w.src[:-1]) for w in windows]
    return engine


@pytest.mark.parametrize(
    "change",
    [
        lambda line, before: line + " #!"[: 3 * (sum(map(ord, "".join(before))) % 2)],
        lambda line, before: line.replace("years", "yeasr") if "Lamp" in "".join(before) else line,
        lambda line, before: "abc"[sum(map(ord, "".join(before))) % 3],  # collapsed
    ],
)
def test_a_text_that_changes_is_not_said_to_gain(change):
    verdict = probed(changing(change), stories(60)).verdict
    assert verdict.uses_context and not verdict.helps
    assert "its text changes with the context" in verdict.text
    assert "uses its context" not in verdict.text
    assert "nothing shows that to be for the better" in verdict.text or "harms" in verdict.text


def test_an_output_that_is_bad_but_never_changes_does_not_use_its_context():
    verdict = probed(changing(lambda line, before: "Nein."), stories(30)).verdict
    assert (verdict.uses_context, verdict.helps) == (False, False)


def test_a_context_that_misleads_is_said_to_harm():
    verdict = probed(changing(lambda line, before: " ".join([line, *before])), stories(30)).verdict
    assert (verdict.uses_context, verdict.helps) == (True, False) and "harms" in verdict.text


def test_having_a_context_is_told_from_reading_it():
    verdict = probed(changing(lambda line, before: line + "!" * len(before)), stories(30)).verdict
    assert verdict.uses_context is False and "reacts to having a context" in verdict.text


@pytest.mark.parametrize(("documents", "pronouns"), [(9, 3), (3, 3), (1, 3)])
def test_too_few_documents_give_no_verdict(documents, pronouns):
    verdict = probed(Reads("en", "de", "cpu"), stories(documents, pronouns)).verdict
    assert (verdict.uses_context, verdict.helps) == (None, None) and "tell" in verdict.text


@pytest.mark.parametrize("linked", [12, 21, 30])
def test_only_the_sentences_that_are_given_context_count(linked):
    """A pretrained model of single sentences gets context only where a pronoun needs it."""
    plain = [Document("", [f"Ann has {n}.", f"Bob has {n}."], ["A.", "B."]) for n in range(20)]
    texts = (
        [f"In {1900 + n} I bought a {[*NOUNS][n % 3]}.", "It is very heavy."] for n in range(linked)
    )
    needy = [Document("", text, [german(line, text[0]) for line in text]) for text in texts]
    found = probed(JoinedContext(Joins("en", "de", "cpu"), 1), [*needy, *plain])
    assert found.given == [*range(1, 2 * linked, 2)]
    lines = zip(found.outputs["true"].lines, found.outputs["swapped"].lines, strict=True)
    assert found.verdict.text.startswith(
        f"{linked} of the {2 * linked + 40} sentences were given context. With context from "
        f"another document, {sum(a != b for a, b in lines)} of them were translated differently."
    )
    assert found.read["true"][1].src == found.read["repeat"][1].src == found.documents[0].src
    assert found.read["none"][1].src == ["It is very heavy."]
    assert found.read["swapped"][1].src[0] != needy[0].src[0]
    assert {tuple(windows[-1].src) for windows in found.read.values()} == {("Bob has 19.",)}


@given(SIZES, st.integers(0, 3), st.integers(0, 2))
def test_swapped_context_is_as_long_and_from_another_document(sizes, back, ahead):
    documents = numbered([*sizes, 6, 6])  # so that each sentence has a donor with enough context
    lines = [(line, n, len(d.src)) for d in documents for n, line in enumerate(d.src)]
    swapped = conditions_of(documents, (back, ahead), [*sizes, 6, 6])[SWAPPED]
    for window, (line, n, size) in zip(swapped, lines, strict=True):
        assert (window.context, window.lookahead) == (min(n, back), min(size - n - 1, ahead))
        assert window.src[window.context] == line
        assert window.tgt == [f"t{source}" for source in window.src]
        assert sum(source[0] == line[0] for source in window.src) == 1


@given(SIZES, st.integers(1, 60))
def test_a_sample_has_as_many_sentences_as_asked(sizes, limit):
    sample = sample_documents(numbered(sizes), limit)
    assert sum(len(document.scored) for document in sample) == min(limit, sum(sizes))


@pytest.mark.parametrize("limit", [20, 39, 100, 300])
def test_a_sample_leaves_enough_documents_with_context_to_test_by(limit):
    sample = sample_documents(numbered([200] * 30), limit)
    assert sum(len(document.scored) > 1 for document in sample) >= 10
