from sacremoses import MosesTruecaser

from anaphor.core.lines import read_lines
from anaphor.text.casing import Caser

TRAINING = [
    line.split() for line in ["We saw the US team in Paris .", "They gave us the cup , us !"]
]


def test_only_first_words_and_unknown_spellings_are_recased():
    caser = Caser.learn("truecase", TRAINING)
    tokens = '" The US team . The PARIS cup | <b> Unseen'.split()  # noqa: SIM905
    assert " ".join(caser.apply(tokens)) == '" the US team . the Paris cup | <b> Unseen'
    assert caser.restore('"the end. ¿qué? it is 3.5 m') == '"The end. ¿Qué? It is 3.5 m'


def test_an_abbreviation_or_an_ellipsis_starts_no_sentence():
    caser = Caser.learn("truecase", [["Cups", "etc.", "are", "here"]])
    assert caser.restore("cups etc. are... here. so") == "Cups etc. are... here. So"


def test_truecasing_agrees_with_sacremoses_on_real_text(shared_data):
    lines = read_lines(shared_data / "subtitles-en-de/test/ost.tok.en")
    # Plain words only: sacremoses treats some punctuation as markup.
    sentences = [[word for word in line.split() if word.isalpha()] for line in lines]
    sentences = [[words[0].title(), *words[1:]] for words in sentences if words]
    ours, theirs = Caser.learn("truecase", sentences), MosesTruecaser()
    theirs.train(sentences)
    expected = [theirs.truecase(" ".join(words), use_known=True) for words in sentences]
    assert expected != sentences
    assert [ours.apply(words) for words in sentences] == expected
