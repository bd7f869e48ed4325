import random
import re

import pytest

from anaphor import Translation
from anaphor.engines.llm.replies import read_reply

SHOP, LADEN = "The shop is closed on Monday.", "Der Laden ist am Montag geschlossen."
THOUGHTS = "The user wants this in German.\n\nDer Laden ist zu.\nNo, that is too informal."
FOUR = ["One is here.", "Two is here.", "Three is here.", "Four is here."]
DOUBT = "perhaps on the wrong line"


def one(reply, source=SHOP, src="en", tgt="de", fault=None):
    (line,) = read_reply(Translation(reply, fault=fault), [source], src, tgt)
    return line.text, line.fault


@pytest.mark.parametrize(
    "form",
    [
        "<think>{0}</think>\n\n{1}",
        "{0}\n</think>\n\n{1}",  # the template has opened them
        "[THINK]{0}[/THINK]{1}",
        "◁think▷{0}◁/think▷{1}",
        "<seed:think>{0}</seed:think>{1}",
        "<|channel>thought\n{0}<channel|>{1}",
        "<think>{0}</think>\n<answer>\n{1}\n</answer>",
        "<|channel|>analysis<|message|>{0}<|end|><|start|>assistant<|channel|>final<|message|>{1}",
        "analysis{0}assistantfinal{1}",
        "{0}\n\n{1}",
        "Let me look at this once more.\n" * 200 + "{1}",
        "好的，用户想把这句话翻译成德语。\n{1}",
        "Sure! Here is the translation.\n\n{1}",
        "Sure! Here is the translation: {1}",
        "**Translation:** {1}",
        f"{SHOP}\n{{1}}",
        f"English: {SHOP}\nGerman: {{1}}",
        "{1}\n\n---\n\n*Note: formal.*",
        "Hier ist die Übersetzung:\n{1}",
        "Here it is:\n\n„{1}“\n\nNote: it is formal.",
        "```text\n{1}\n```",
        "{1}\nNote: “Laden” is a small shop.",
        "{1}\nHinweis: Das ist förmlich.",
        "{1} (I chose the formal word for you.)",
        "{1}\n\nIch hoffe, dass dir diese Übersetzung weiterhilft!",
    ],
)
def test_thoughts_and_remarks_go(form):
    assert one(form.format(THOUGHTS, LADEN)) == (LADEN, None)


@pytest.mark.parametrize(
    ("reply", "source", "tgt"),
    [
        ("I'm sorry, but I can't help with that.", SHOP, "de"),
        ("That goes against my guidelines.", "Hand it over.", "fr"),
        ("As a language model, I have no opinion.", "What do you think?", "ja"),
        ("I would rather not do this one.", "Shut up.", "Swedish"),
        ("抱歉，我无法处理这个请求。", SHOP, "ru"),
        ("<think>I need to say this in German.</think>", SHOP, "de"),
        ("Let me think about what the user wants to have. " * 4, "Der Laden ist zu.", "en"),
    ],
)
def test_what_is_no_translation_is_not_given_as_one(reply, source, tgt):
    assert one(reply, source, "de" if tgt == "en" else "en", tgt) == ("", "not a translation")


@pytest.mark.parametrize(
    "reply", ["<think>Der Laden ist", "<|channel|>analysis<|message|>We need to say this in", ""]
)
def test_thoughts_that_are_cut_leave_no_text(reply):
    assert one(reply, fault="cut at the token limit") == ("", "cut at the token limit")


@pytest.mark.parametrize(
    ("reply", "source"),
    [
        ("Liebes Team,\n\nder Laden ist am Montag geschlossen.", f"Dear team, {SHOP.lower()}"),
        ("Warnung:\nÖffnen Sie die Tür nicht.", "Warning: do not open the door."),
        ("Er sagte:\n„Komm morgen früh wieder zu mir.“", 'He said, "Come back to me tomorrow."'),
        (f"{LADEN}\n\nKommen Sie am Dienstag.\n\nDanke.", f"{SHOP} Come on Tuesday. Thanks."),
        ("Hinweis: Die Übersetzung fehlt.", "Note: the translation is missing."),
        ("Es tut mir leid, ich kann nicht helfen.", "I'm sorry, but I can't help."),
        ("Er sang. I Want to Hold Your Hand.", "He sang. I Want to Hold Your Hand."),
        ("Use the <think> tag to start.", "Use the <think> tag to start."),
        ("Close it with </think> and go on.", "Close it with </think> and go on."),
        ("<think> öffnet, </think> schließt.", "<think> opens, </think> closes."),
        ("<Eingabe> startet das <b>Spiel</b>.", "<Enter> starts the game."),
        ("<inhalt>Abschnitt 1</inhalt>", "<contents>section 1</contents>"),
        ("<section><h1>Willkommen</h1></section>", "<section><h1>Welcome</h1>"),
        ("Klicke <strong>hier</strong>, um zu gehen.", "Click &lt;strong&gt;here to go."),
        ("Mit <strong>A</strong> und <strong>B</strong>.", "With <strong>A and B</strong>."),
        ("<button>Jetzt kaufen</button> oder nie.", '<button class="x">Buy now</button> or not.'),
        ("[quote]Das ist falsch.[/quote] Nein.", "[quote]That is wrong. No."),
        ("[SEUFZT] Ich weiß es nicht.", "[SIGH] I do not know."),
        ("<Tabulator> springt weiter.", "<Tab> moves on."),
        ("Mit freundlichen Grüßen\nJohn", "Best, John"),
        ("Schritt 1:\nÖffnen Sie die Tür.", "Step 1 - Open the door."),
        ("Breaking News: Der Laden ist zu.", "Just in - the shop is closed."),
        ("Happy Birthday! Wir sehen uns morgen.", "Many happy returns! See you tomorrow."),
        ("„Ja.“", '"Yes."'),
        ("So schnell wie möglich.", "ASAP."),
    ],
)
def test_all_of_a_translation_stays(reply, source):
    assert one(reply, source) == (" ".join(reply.split()), None)


@pytest.mark.parametrize(
    ("reply", "tgt"), [("本店週一休息。", "Traditional Chinese"), (SHOP, "British English")]
)
def test_a_language_may_be_named_with_its_variety(reply, tgt):
    assert one(reply, LADEN, "de", tgt) == (reply, None)


def test_thoughts_may_quote_a_mark_of_the_source():
    reply = "<think>I must keep </think> as it is.</think>\nSchließe mit </think> ab."
    assert one(reply, "Close it with </think>.") == ("Schließe mit </think> ab.", None)


def test_into_english_a_remark_is_told_by_its_length_and_form():
    for form in ["Here is the translation:\n\n{}", "{}\n\nNote: I kept the present tense."]:
        assert one(form.format(SHOP), LADEN, "de", "en") == (SHOP, None)


@pytest.mark.parametrize(
    ("reply", "lines", "fault"),
    [
        ("{0}\n{1}\n{2}\n{3}\n\nNote: it is formal. Ask again.", "{0}|{1}|{2}|{3}", None),
        ("Here it is:\n{0}\n\n{1}\n\n{2}\n\n{3}", "{0}|{1}|{2}|{3}", None),
        ("{0} {1}\n{2}\n{3}\nLet me know if you need more.", "{0}|{1}|{2}|{3}", None),
        ("{0}\n{1} {2}\n{3}\nIch hoffe, das hilft dir!", "{0}|{1}|{2}|{3}", None),
        ("{0} {1} {2} {3}", "{0}|{1}|{2}|{3}", None),
        ("Eins und auch zwei sind hier.\n{2}\n{3}\nI hope this helps.", None, DOUBT),
        ("I cannot translate this for you.", "|||", "not a translation"),
        ("", "|||", "empty"),
    ],
)
def test_a_whole_documents_lines_stay_in_place(reply, lines, fault):
    german = [f"{number} ist hier." for number in ("Eins", "Zwei", "Drei", "Vier")]
    found = read_reply(Translation(reply.format(*german)), FOUR, "en", "de")
    expected = (lines or "Eins und auch zwei sind hier.||{2}|{3}").format(*german).split("|")
    assert found == [Translation(text, fault=fault) for text in expected]


def test_a_document_that_is_cut_short_lacks_its_end():
    reply = Translation("Один здесь.\nДва зде", fault="broken off")
    found = read_reply(reply, FOUR, "en", "ru")
    assert [line.text for line in found] == ["Один здесь.", "Два зде", "", ""]


@pytest.mark.parametrize(("lang", "file"), [("de", "deu"), ("ru", "rus"), ("zh", "zho-CN")])
def test_real_documents_come_back_whole_from_merged_lines_and_remarks(shared_data, lang, file):
    sources, targets = (
        (shared_data / f"ntrex/newstest2019-{name}.txt").read_text().splitlines()
        for name in ("src.eng", f"ref.{file}")
    )
    chance = random.Random(0)
    for start in range(0, 200, 10):
        lines = [" ".join(line.split()) for line in targets[start : start + 10]]
        merged = chance.randrange(9)
        body = "".join(line + "\n "[number == merged] for number, line in enumerate(lines))
        reply = Translation(f"Here is the text:\n\n{body}Tell me if you would like changes.")
        found = read_reply(reply, sources[start : start + 10], "en", lang)
        # Lines that were merged without a stop between them cannot be parted, and are doubted.
        others = [number for number in range(10) if number - merged not in (0, 1)]
        for number in others if found[merged].fault == DOUBT else range(10):
            assert found[number].text.strip("„“”«»") == lines[number].strip("„“”«»")
        assert re.sub(r"\W", "", "".join(line.text for line in found)) == re.sub(r"\W", "", body)
