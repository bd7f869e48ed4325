import random

import pytest

from anaphor.core.documents import Document
from anaphor.core.lines import read_lines
from anaphor.evaluation.metric import Preparation, Segments
from anaphor.evaluation.pronouns.alignment import MOST_WORDS, align, parse_links, symmetrise
from anaphor.evaluation.pronouns.apt import APT, Aligned, Judge, apt_from_counts, count_aligned


@pytest.mark.parametrize(
    ("number", "targets", "others_are_equal", "cases", "score"),
    [
        (1, None, False, [38, 0, 42, 10, 2, 3], 40.00),
        (2, "list_en", True, [60, 0, 20, 10, 2, 3], 63.16),
        (3, "list_en", False, [20, 0, 60, 10, 2, 3], 21.05),
    ],
)
def test_the_authors_three_results(shared_data, number, targets, others_are_equal, cases, score):
    folder = shared_data / "apt-example" / "data_es-en"

    def words(name):
        return [line.lower().split() for line in read_lines(folder / name)]

    def aligned(text, links):
        return list(map(Aligned, words(text), map(parse_links, read_lines(folder / links))))

    def listed(name):
        return {word for line in words(name) for word in line} if name else ()

    counts = Judge(listed("list_es"), listed(targets), others_are_equal).count(
        words("china.low.es"),
        aligned("china.low.en", "china.symal"),
        aligned("china.low.en.ref", "china.ref.symal"),
    )
    assert counts.sum(0).tolist() == cases
    assert apt_from_counts(counts.sum(0)) == pytest.approx(score, abs=0.005)
    theirs = 0 * counts
    for sentence, *_, case in words(f"output{number}.detail")[1:]:
        theirs[int(sentence), int(case) - 1] += 1
    assert (counts == theirs).all()


def test_other_words_are_equal_only_where_the_target_has_a_set_of_pronouns():
    sides = [["it"]], [Aligned(["das"], {(0, 0)})], [Aligned(["dies"], {(0, 0)})]
    assert APT.value(count_aligned(*sides, "en", "de", "given")) == 100
    assert APT.value(count_aligned(*sides, "en", "nl", "given")) == 0


@pytest.mark.parametrize(
    ("target", "verb", "expected"),
    [("er will es verkaufen", 3, {"es"}), ("er verkauft", 1, set()), ("er es a b c d", 5, set())],
)
def test_an_unaligned_pronoun_gets_a_near_one_that_is_not_anothers(target, verb, expected):
    translation = Aligned(target.split(), {(0, 0), (1, verb)})
    assert Judge.of("en", "de").repair(["he", "sells", "it"], translation).words_for(2) == expected


def test_symmetrising_grows_from_agreed_links_and_then_joins_words_that_have_none():
    forward, reverse = {(0, 0), (0, 1), (4, 4), (0, 6)}, {(0, 0), (1, 2), (5, 0)}
    assert symmetrise(forward, reverse) == {(0, 0), (0, 1), (1, 2), (4, 4)}


def test_empty_and_overlong_sentences_stay_unaligned(caplog):
    sources, targets = [[], ["it"], ["it"] * (MOST_WORDS + 1)], [["es"], [], ["es"]]
    assert align(sources, targets, []) == [set()] * 3
    assert "1 sentence pair(s)" in caplog.text


def test_eflomal_follows_a_pronoun_that_moves(tmp_path):
    pytest.importorskip("eflomal")
    chance = random.Random(0)
    lexicon = {"he": "er", "it": "es", "she": "sie"} | {f"e{n}": f"d{n}" for n in range(20)}
    sources = [chance.sample(sorted(lexicon), 4) for _ in range(1500)]
    targets = [" ".join(chance.sample([lexicon[word] for word in each], 4)) for each in sources]
    corpus = [Document("1", [" ".join(each) for each in sources], targets)]
    APT.prepare(Preparation("en", "de", lambda: corpus), tmp_path)

    sources, references = ["It e1 e2 e3"] * 3 + ["e1"], ["Es d1 d2 d3"] * 3 + ["d1"]
    hypotheses = ["d1 d2 es d3", "Er d1 d2 d3", "", "d1"]
    counted = APT.count(
        Segments(hypotheses, references, "de", sources, src_lang="en", prepared=tmp_path)
    )
    assert counted.counts[:, 0].tolist() == [1, 0, 0, 0]
    assert counted.counts.sum(1).tolist() == [1, 1, 1, 0]
    assert "aligner:eflomal|priors:1500" in counted.signature


def test_apt_says_what_it_lacks():
    assert "no set of pronouns for 'ja'" in APT.why_not("ja", "en") and not APT.why_not("en", "ja")
