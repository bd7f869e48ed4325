"""`explain`'s cues beside those that translators marked in SCAT (Yin et al. 2021)."""

import re

import pytest
from sentence_splitter import split_text_into_sentences

from anaphor import Document, Translator
from anaphor.analysis.explain import dependent_words
from anaphor.core.lines import read_lines

RIVALS = {"il": "elle", "elle": "il", "ils": "elles", "elles": "ils"}
PRONOUN = re.compile(rf"(?<!\w)<p>({'|'.join(RIVALS)})</p>(?!\w)", re.IGNORECASE)
DETERMINERS = {"le", "la", "l", "les", "un", "une", "du", "des", "au", "aux", "ce", "cet", "cette"}
DETERMINERS |= {"ces", "mon", "ma", "mes", "ton", "ta", "tes", "son", "sa", "ses", "notre", "nos"}
DETERMINERS |= {"votre", "vos", "leur", "leurs"}
EXAMPLES = 150


def words(text):
    return re.findall(r"\w+", text.lower())


def plain(text):
    return " ".join(re.sub(r"</?(p|hon|hoff)>", "", text).split())


def examples(folder):
    """Yield a window, its sentence with the other gender, and the marked words. Only French is
    marked. The context is its last two sentences, and must hold a mark."""
    names = ("context.en", "en", "context.fr", "fr")
    files = (read_lines(folder / f"highlighted.test.{name}.gz") for name in names)
    for en_context, en, fr_context, fr in zip(*files, strict=True):
        en_context, fr_context = (
            " ".join(split_text_into_sentences(text, lang)[-2:])
            for text, lang in ((en_context, "en"), (fr_context, "fr"))
        )
        marked = words(" ".join(re.findall("<hon>(.*?)<hoff>", fr_context)))
        if marked and (pronoun := PRONOUN.search(fr)):
            rival = RIVALS[pronoun[1].lower()]
            rival = rival.capitalize() if pronoun[1].istitle() else rival
            src, tgt = [plain(en_context), plain(en)], [plain(fr_context), plain(fr)]
            yield Document("", src, tgt, 1), plain(PRONOUN.sub(rival, fr, 1)), {*marked}


def nearest_noun(context):
    """With no tagger, it gets two guesses: the two words after the last determiner."""
    places = [n for n, word in enumerate(context[:-1]) if word in DETERMINERS]
    return {*context[places[-1] + 1 :][:2]} if places else set()


@pytest.mark.slow
def test_the_first_cue_is_marked_more_often_than_the_nearest_noun(shared_data):
    engine, hits = Translator("google-t5/t5-small", tgt="fr", context=1).engine, []
    for window, rival, marked in [*examples(shared_data / "scat")][:EXAMPLES]:
        for found in dependent_words(engine, window, rival):
            context, cues = words(window.tgt[0]), [each.lower() for each in found.cues]
            french = next((each for each in cues if each in context), None)
            hits.append(
                [french in marked, bool(nearest_noun(context) & marked), cues[:1] == [french]]
            )
    ours, nearest, is_french = map(sum, zip(*hits, strict=True))
    print(
        f"of {len(hits)}: first French cue {ours}, nearest noun {nearest}; French first {is_french}"
    )
    assert ours > nearest
