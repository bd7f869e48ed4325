import random

import pytest

from anaphor import AnaphorError, Document, Engine, probe
from anaphor.analysis.probe import Probe
from anaphor.engines.options import Options

OPTIONS = Options("toy", "en", "de")
NOUNS = {"lamp": ("die Lampe", "Sie"), "table": ("den Tisch", "Er"), "car": ("das Auto", "Es")}
ASIDES = ["", "", ", wie man allgemein zu sagen pflegt", " und so weiter und so fort"]


def story(number, noun):
    article, pronoun = NOUNS[noun]
    return {
        f"I bought the {noun} in {1900 + number}.": f"Ich kaufte {article} {1900 + number}.",
        f"It is {number + 2} years old.": f"{pronoun} ist {number + 2} Jahre alt.",
        f"It is raining on day {number}.": f"Es regnet am Tag {number}.",
        f"It is {number} o'clock.": f"Es ist {number} Uhr.",
    }


STORIES = [story(number, noun) for number, noun in enumerate([*NOUNS] * 14)]
GERMAN = {source: target for lines in STORIES for source, target in lines.items()}
CORPUS = [Document(str(n), [*lines], [*lines.values()]) for n, lines in enumerate(STORIES)]


class Guesses(Engine):
    """It guesses a share of its pronouns, and adds random asides, which chrF sees and the cases do
    not. With `hashes`, its draws hang on the context, which so changes its text to no purpose. It
    takes the gender from the context in a share `reads` of the cases."""

    def __init__(self, seed, varies, *, hashes=False, reads=0.0):
        super().__init__("en", "de", "cpu")
        self.seed, self.varies, self.hashes, self.reads = seed, varies, hashes, reads
        self.random = random.Random(seed)

    def translate(self, documents):
        for window in documents:
            draws = random.Random(f"{self.seed} {window.src}") if self.hashes else self.random
            line = GERMAN[window.src[-1]]
            if window.src[-1].startswith("It"):
                line = self.pronoun(window, draws) + line[line.index(" ") :]
            yield line[:-1] + draws.choice(ASIDES) * (draws.random() < self.varies) + "."

    def pronoun(self, window, draws):
        *before, sentence = window.src
        if "years" in sentence and random.Random(f"{self.seed} {sentence}").random() < self.reads:
            return gender_in(before)
        return draws.choice(["Er", "Sie", "Es"]) if draws.random() < self.varies / 4 else "Es"


def gender_in(lines):
    return next((NOUNS[noun][1] for noun in NOUNS if noun in " ".join(lines)), "Es")


def claims(engines):
    verdicts = [Probe(engine, OPTIONS, CORPUS).verdict for engine in engines]
    assert all("As two measures decide" in v.text for v in verdicts if v.uses_context)
    uses, helps = (
        sum(bool(getattr(v, key)) for v in verdicts) for key in ("uses_context", "helps")
    )
    return uses / len(verdicts), helps / len(verdicts)


@pytest.mark.slow
@pytest.mark.parametrize("hashes", [False, True])
def test_two_measures_make_no_more_false_claims_than_one(hashes):
    shares = [0.05, 0.1, 0.2, 0.4]
    uses, helps = claims(Guesses(seed, shares[seed % 4], hashes=hashes) for seed in range(200))
    print(f"uses {uses:.1%}, helps {helps:.1%}")
    assert helps <= 0.025 and (uses > 0.8 if hashes else uses <= 0.05)


def test_the_cases_show_a_gain_that_chrf_cannot():
    verdict = Probe(Guesses(0, 0.7, reads=1), OPTIONS, CORPUS).verdict
    assert verdict.helps and "that helps on the cases. Its chrF" in verdict.text
    assert "about 126 pronouns" in verdict.text and "each is tested at p < 0.025" in verdict.text


class Eager(Guesses):
    """It gives every "it" the gender of the last noun."""

    def pronoun(self, window, draws):
        return gender_in(window.src[:-1])


def test_a_system_that_breaks_more_pronouns_than_it_fixes_is_harmed():
    engine = Eager(0, 0)
    engine.reach = 3, 0
    found = Probe(engine, OPTIONS, CORPUS)
    assert found.comparison.verdicts["gender"]["true"].change == "better"
    assert found.verdict.helps is False and "harms it" in found.verdict.text


class Reader(Guesses):
    def __init__(self, *args, **options):
        super().__init__(0, 0, reads=1)


def test_a_limit_can_be_spent_on_the_cases():
    """Here they come late in each document, where a plain sample does not reach."""
    openings = [source for source in GERMAN if "o'clock" in source][:6]
    corpus = []
    for number in range(21):
        src = [*openings, *STORIES[number], *STORIES[number + 21]]
        corpus.append(Document(str(number), src, [GERMAN[line] for line in src]))
    model, given = f"{__name__}:Reader", {"limit": 50, "src": "en", "tgt": "de"}
    assert probe(model, corpus, **given).verdict.helps is False
    rows, verdict = probe(model, corpus, cases=True, **given)
    assert verdict.helps and "chosen for their cases" in verdict.text
    gender = rows[rows.metric == "gender"].set_index("system")
    assert (gender.cases["true"], gender.value["true"]) == (25, 100)

    # The excerpts of one document are no independent evidence.
    assert probe(model, corpus[:8], cases=True, **given).verdict.uses_context is None
    with pytest.raises(AnaphorError, match="no case of gender or register"):
        probe(
            model, [Document("", openings, [*map(GERMAN.get, openings)])] * 2, cases=True, **given
        )
