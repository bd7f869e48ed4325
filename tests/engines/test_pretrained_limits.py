from anaphor import Document, Translation
from anaphor.engines.pretrained_limits import Limits
from tests.text.test_stand_ins import as_read


def test_a_model_of_single_sentences_gets_each_alone_and_readable():
    def shout(documents):
        for each in documents:
            seen.append((each.src, each.context, each.lookahead))
            yield from (Translation(each.src[n].replace("o", "0"), -n) for n in each.scored)

    seen = []
    document = Document("", ["One. Two.", "Go 🎉 on! Łódź is old.", "", "Three. Four."], (), 1, 1)
    found = [*Limits("en", "de", as_read, single_sentences=True).around(shout, [document])]
    assert seen == [(["One.", "Two.", "Go X1 on!", "Lodz is old.", "", "Three.", "Four."], 2, 2)]
    assert [(each.text, each.score, each.lost) for each in found] == [
        ("G0 🎉 0n! L0dz is 0ld.", -2.5, ("Łódź",)),
        ("", -4, ()),
    ]
