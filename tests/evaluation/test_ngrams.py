import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from anaphor.evaluation import ngrams
from anaphor.evaluation.bleu import count_lists
from anaphor.evaluation.chrf import count_chrf_of_all
from anaphor.evaluation.metric import Segments

# What 13a treats specially, every kind of gap, and few enough words for n-grams to repeat.
PIECES = [*"aaab Σ1.,-'(猫猫一。㐀   \t\n\xa0\x1c", "a a ", "A", "&amp;", "&quot;", "<skipped>"]
LINES = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)
# For each sentence: two hypotheses and two references.
SENTENCES = st.lists(st.tuples(LINES, LINES, LINES, LINES), min_size=1, max_size=4)


def by_sacrebleu(metric, lists, references):
    pairs = [(e, *wanted) for one, *wanted in zip(lists, *references, strict=True) for e in one]
    hypotheses, *repeated = zip(*pairs, strict=True)
    further = [[line if line.strip() else None for line in lines] for lines in repeated[1:]]
    return metric._extract_corpus_statistics(hypotheses, [repeated[0], *further])


@pytest.mark.parametrize("lang", ["de", "zh"])
@given(SENTENCES, st.booleans(), st.integers(1, 2))
def test_bleus_counts_are_sacrebleus(lang, sentences, lowercase, count):
    lists = [[a, b, wanted * 2, wanted[2:]] for a, b, wanted, _ in sentences]
    references = [*zip(*sentences, strict=True)][2 : 2 + count]
    expected = by_sacrebleu(sacrebleu.BLEU(lowercase, trg_lang=lang), lists, references)
    assert count_lists(lists, references, lang, lowercase)[0].tolist() == expected


@given(SENTENCES, st.booleans(), st.integers(0, 1))
def test_chrfs_counts_are_sacrebleus(sentences, lowercase, others):
    a, b, first, second = zip(*sentences, strict=True)
    segments = Segments((), first, "de", lowercase=lowercase, other_references=[second] * others)
    outputs = [a, b, [each[1:] for each in first]]
    for output, counted in zip(outputs, count_chrf_of_all(segments, outputs), strict=True):
        chrf = sacrebleu.CHRF(lowercase=lowercase)
        expected = by_sacrebleu(chrf, [*zip(output)], segments.all_references)
        assert counted.counts.tolist() == expected


def test_lists_keep_their_references_from_one_chunk_to_the_next(monkeypatch):
    monkeypatch.setattr(ngrams, "_TOKENS_AT_ONCE", 20)
    lists = [[f"it is {number} here.", f"is it {number + 1}?"] for number in range(5)]
    references = [[f"it is {number} here" for number in range(5)]]
    expected = by_sacrebleu(sacrebleu.BLEU(), lists, references)
    assert count_lists(lists, references, "en", False)[0].tolist() == expected
