"""No text of a film is lost, asked for twice, or moved to another speaker."""

import random
import re

import pytest

from anaphor import Translator
from anaphor.analysis.translate_file import FileTranslation
from anaphor.corpus.one_side import read_sources
from anaphor.text.break_placement import places_like, word_starts
from tests.engines.copying import Copy

ASS = """[Script Info]
; It is not translated.
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: Default,Arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Nor is this.
Dialogue: 0,0:00:00.00,0:00:00.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9
"""
KINDS = "srt", "vtt", "ass"


def film(cues, kind="srt"):
    if kind == "ass":
        return ASS + "".join(
            f"Dialogue: 0,0:00:{n:02}.00,0:00:{n:02}.90,Default,,0,0,0,,{cue}\n"
            for n, cue in enumerate(cue.replace("\n", r"\N") for cue in cues)
        )
    timed = (f"{n + 1}\n00:00:{n:02}.000 --> 00:00:{n:02}.900\n{c}\n" for n, c in enumerate(cues))
    return "WEBVTT\n\n" * (kind == "vtt") + "\n".join(timed)


@pytest.fixture
def translate(tmp_path):
    def run(text, engine="Copy"):
        Copy.seen.clear()
        (path := tmp_path / "film").write_bytes(text.encode())
        translator = Translator(f"tests.engines.copying:{engine}", src="en", tgt="en")
        return "".join(part for part, _ in FileTranslation(translator.engine, str(path)))

    return run


def random_cues(seed, kind):
    """Each word names its turn and its own place, as "t3w7" does."""
    draw, text, words = random.Random(seed), "", 0
    italic = r"{{\i1}}{}{{\i0}}" if kind == "ass" else "<i>{}</i>"
    marks = ["- {}", ">> {}", "JOHN: {}", "MAN 2: {}", "[{}]", "({})", "♪ {} ♪", f"- {italic}"]
    for turn in range(draw.randint(1, 8)):
        mark = draw.choice(marks + ["<v Ann>{}"] * (kind == "vtt"))
        gaps = [" ", " ", ", "] + ["\n", "\f", ",\f"] * mark.endswith("{}")
        said = ""
        for words in range(words + 1, words + draw.randint(2, 7)):  # noqa: B020
            said += (draw.choice(gaps) if said else "") + f"t{turn}w{words}"
        stop = draw.choice(["", ".", "?", "..."])
        gap = draw.choice(["\n", "\f"] + [" "] * bool(stop))
        text += mark.format(said + stop) + gap
    return text.strip().split("\f")


@pytest.mark.parametrize("kind", KINDS)
def test_through_a_copy_every_file_comes_back_the_same(translate, kind):
    for seed in range(30):
        text = film(random_cues(seed, kind), kind)
        text = "\ufeff" + text.replace("\n", "\r\n") if seed % 2 else text
        assert translate(text) == text


@pytest.mark.parametrize("kind", KINDS)
def test_each_word_is_asked_for_once_and_keeps_its_speaker(translate, kind):
    def marks_and_turns(text):
        found = re.findall(r"t\d+(?=w)|- |>>|JOHN:|MAN 2:|<v Ann>|[][()♪]", text)
        return [item for item, last in zip(found, ["", *found], strict=False) if item != last]

    for seed in range(30):
        text = film(random_cues(seed, kind), kind)
        written = translate(text, "Number")
        words = re.findall(r"t\d+w\d+", text)
        assert re.findall(r"t\d+w\d+", " ".join(Copy.seen)) == words
        assert re.findall(r"t\d+w\d+", written) == words
        assert all(len({*re.findall(r"t\d+", request)}) == 1 for request in Copy.seen)
        assert marks_and_turns(written) == marks_and_turns(text)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("cues", "requests"),
    [
        (
            ["- Are you hungry? - No.", "[door slams]", "Stop.", "♪ happy birthday to you ♪"],
            "Are you hungry?|No.|door slams|Stop.|happy birthday to you",
        ),
        (
            ["JOHN: I see it\nMARY: Then go", ">> Hello\n>> Thanks", "Paris, 1944", "We have lost"],
            "I see it|Then go|Hello|Thanks|Paris, 1944|We have lost",
        ),
        (["(sighs) I want", "to go [coughs]", "home"], "sighs|I want to go|coughs|home"),
        (
            ["Ann: come in\nBo: no", "Three years later", "I left"],
            "Ann: come in|Bo: no|Three years later|I left",
        ),
        (["I want", "to (sniffs) go"], "I want|to (sniffs) go"),
        (["The phone costs", "12,500 yuan,", "I think."], "The phone costs 12,500 yuan, I think."),
        (["If you go,", "Berlin Station"], "If you go,|Berlin Station"),
        (["It was the", "TEN YEARS LATER"], "It was the|TEN YEARS LATER"),
        (["Of course,", "*phone rings*", "go *now*"], "Of course,|phone rings|go *now*"),
        (["# Row your boat,", "# down the stream #"], "Row your boat,|down the stream"),
        (["JOHN: (sighs) Go"], "sighs|Go"),
        (["We need\na new one."], "We need a new one."),
    ],
)
def test_cues_are_joined_only_where_a_sentence_plainly_runs_on(translate, kind, cues, requests):
    assert translate(film(cues, kind)) == film(cues, kind)
    assert Copy.seen == [requests.split("|")]


@pytest.mark.parametrize(
    "text",
    [
        "Made by Ann\nVersion two\n\n" + film(["Go.", "Stay."]),
        "; Made by Ann\n" + film(["Go.", "Stay."], "ass"),
        film(["Go.", "Stay."], "ass").replace("Script Info", "script info"),
        film(["Go.", "Stay."]).replace("01.000 -->", "01.000 ->"),
    ],
)
def test_an_untidy_file_is_still_read_as_subtitles(translate, text):
    assert translate(text, "Shout") == text.replace("Go.", "GO.").replace("Stay.", "STAY.")


def test_ass_keeps_all_but_its_words_and_names_its_speakers(translate, tmp_path):
    cues = ["{\\an8}Well, it is {\\b1}old{\\b0}.", "We need\na new one."]
    shouted = ["{\\an8}WELL, IT IS {\\b1}OLD{\\b0}.", "WE NEED\nA NEW ONE."]
    assert translate(film(cues, "ass"), "Shout") == film(shouted, "ass")
    spoken = film(["I think,", "you know"], "ass").replace("00.90,Default,", "00.90,Default,Ann")
    translate(spoken)
    assert Copy.seen == [["I think,", "you know"]]
    assert next(read_sources(tmp_path / "film", "en")).speakers == ["Ann", ""]


@pytest.mark.parametrize(
    ("cues", "requests"),
    [
        (
            [" \nwe<00:00:00.500><c> mend</c>", "we mend\n ", "we mend\nand sell", "and sell\nit"],
            ["we mend and sell it"],
        ),
        (
            ["One.", "One.\nTwo.", "One.\nTwo.\nThree.", "Two.\nThree.\nFour."],
            ["One.", "Two.", "Three.", "Four."],
        ),
        ([">> Hi", ">> Hi\n>> Bye", ">> Bye\nfor now"], ["Hi", "Bye for now"]),
    ],
)
def test_rolling_captions_are_translated_once(translate, cues, requests):
    def rolling(cues):
        return "WEBVTT\n" + "".join(
            f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues)
        )

    shouted = [cue.upper().replace("C>", "c>") for cue in cues]
    assert translate(rolling(cues), "Shout") == rolling(shouted) and Copy.seen == [requests]


@pytest.mark.parametrize(
    "cue",
    [
        "<ruby>明日<rt>あした</rt></ruby>は<ruby>学校<rt>がっこう</rt></ruby>へ行く。",
        "<ruby>明<rt>あ</rt>日<rt>す</rt></ruby>は学校へ行く。",
        "明日は<ruby>学校<rp>(</rp><rt>がっこう</ruby>へ行く。",
    ],
)
def test_readings_reach_neither_the_model_nor_the_translation(translate, cue):
    assert translate(film([cue], "vtt")) == film([cue], "vtt")
    assert Copy.seen == [["明日は学校へ行く。"]]
    assert translate(film([cue], "vtt"), "Number") == film(["明日は学校へ行く。#0"], "vtt")


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("zh", "这款新手机12,500元就能买到。", ["手机", "12,500", "到。"]),
        ("ja", "新しいiPhoneは3.5万円で買えます。", ["新しい", "iPhone", "3.5", "買えます。"]),
        ("th", "โทรศัพท์ใหม่ราคา 12,500 หยวน", ["โทรศัพท์", "ใหม่", "12,500"]),
        ("hi", "नया फ़ोन शहर में मिलता है।", ["फ़ोन", "में", "मिलता"]),
        ("fr", "Il coûte 12 500 yuans, n'est-ce pas ?", ["12 500", "n'est-ce", "pas ?"]),
    ],
)
def test_a_translation_is_cut_between_words_in_any_script(lang, text, words):
    source = "The new phone costs 12,500 yuan in town."
    cuts = {places_like(source, [gap.end()], text, lang)[0] for gap in re.finditer(" ", source)}
    assert len(cuts) > 1 and cuts <= {*word_starts(text, lang)}
    for word in words:
        assert not cuts & {*range(text.index(word) + 1, text.index(word) + len(word))}
