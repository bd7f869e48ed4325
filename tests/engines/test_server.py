from dataclasses import replace
from pathlib import Path

import pytest

from anaphor import Document, Translator
from anaphor.analysis.translator import translate_output
from anaphor.corpus.stored import write_documents
from anaphor.engines.llm.replies import as_lines, as_one_line
from anaphor.evaluation.failed_requests import may_pass, read_failed
from anaphor.stages.own_engine import translate_with
from tests.engines.mock_server import completion, serving, source_of

KEY = "sk-never-shown"


@pytest.fixture
def translate(anaphor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return lambda url, text, *more: anaphor(
        "translate", "--model", "m", "--tgt", "de", "--server", url, *more, stdin=text
    )


def shout(body):
    return completion(source_of(body).upper())


def test_context_is_the_earlier_turns_of_the_same_document(translate):
    with serving(shout) as (url, seen):
        assert translate(url, "a\nb\nc\n\nd\n", "--context", 1).out == "A\nB\nC\n\nD\n"
    turns = {source_of(body): [e["content"][-1] for e in body["messages"]] for body in seen}
    assert turns == {"a": ["a"], "b": [*"aAb"], "c": [*"bBc"], "d": ["d"]}
    assert seen[0]["messages"][0]["content"].startswith("Translate this English text into German.")


def test_faults_are_counted_and_shift_no_line(translate, caplog):
    replies = {
        "a": completion(None, refusal="I cannot."),
        "b": completion(" "),
        "c": completion("Der Anf", "length"),
        "d": completion("Here it is:\n\n„Eins\nzwei“\n\nNote: it is formal."),
        "e": (400, {"error": {"message": "filtered", "code": "content_filter"}}),
    }
    with serving(lambda body: replies[source_of(body)]) as (url, _):
        assert translate(url, "a\nb\nc\nd\ne\n").out == "\n\nDer Anf\nEins zwei\n\n"
    assert "of 5 translations: 2 refused, 1 empty, 1 cut at the token limit" in caplog.messages


def test_a_stopped_run_pays_for_nothing_twice_and_the_key_goes_nowhere(translate, caplog):
    failures = [(401, {"error": {"message": f"{KEY} is wrong"}}), (429, {}), (503, {})]

    def answer(body):
        return failures.pop() if source_of(body) == "b" and failures else shout(body)

    with serving(answer) as (url, seen):
        stopped = translate(url, "a\nb\n", "--context", 1)
        assert stopped.code == 2 and "… is wrong" in stopped.err
        assert translate(url, "a\nb\n", "--context", 1).out == "A\nB\n"
    assert [*map(source_of, seen)] == [*"abbbb"]
    stored = [path.read_text() for path in Path(".cache").rglob("*.json")]
    assert len(stored) == 2 and KEY not in "".join([*stored, stopped.err, caplog.text])


@pytest.mark.parametrize("key", ["Ja", "q\\z", "a-long\\secret"])
def test_an_error_shows_no_key_and_a_short_one_spoils_no_translation(
    translate, monkeypatch, caplog, key
):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    caplog.set_level("INFO")
    replies = {"a": completion("Ja, im Januar."), "b": (401, {"error": f"<{key}> is wrong"})}
    with serving(lambda body: replies[source_of(body)]) as (url, _):
        assert translate(url, "a").out == "Ja, im Januar.\n"
        error = translate(url, "b").err
    assert "<…> is wrong" in error and key not in error + caplog.text


def test_a_whole_document_is_cut_into_its_sentences(translate):
    with serving(lambda _: completion("Die Lampe ist alt. Sie glänzt.")) as (url, seen):
        done = translate(url, "The lamp is old.\nIt shines.\n", "--whole-documents")
    assert (done.out, len(seen)) == ("Die Lampe ist alt.\nSie glänzt.\n", 1)


def test_a_documents_text_stays_text_in_a_users_prompt(translate):
    Path("prompt").write_text("To {tgt_lang}:\n\n{source}")
    with serving(shout) as (url, seen):
        translate(url, "{tgt_lang} \\1 {source}", "--prompt", "prompt")
        assert seen[0]["messages"][0]["content"] == "To German:\n\n{tgt_lang} \\1 {source}"
        Path("prompt").write_text("Hello\n{sorce}")
        assert "prompt:2: unknown field 'sorce'" in translate(url, "a", "--prompt", "prompt").err
        assert "cannot take the option 'beam'" in translate(url, "a", "--beam", 2).err


@pytest.mark.parametrize(
    ("reply", "source", "line"),
    [
        ("<think>hm\n\nso</think>\n```text\nJa.\n```", "Yes.", "Ja."),
        ("Er sagte:\nkomm.", "He said:", "Er sagte: komm."),
        ("„Ja.“", '"Yes."', "„Ja.“"),
    ],
)
def test_chatter_goes_and_the_translation_stays(reply, source, line):
    assert as_one_line(reply, source) == line


@pytest.mark.parametrize(
    ("reply", "source", "line"),
    [
        ("Sure! Here is the translation.\n\nHallo.", "Hello.", "Hallo."),
        ("Here is the translation:\n\nEr sagte:", "He said:", "Er sagte:"),
        ("The user wants German.\n</think>\n\nHallo.", "Hello.", "Hallo."),
        ("„Hallo“, sagte er, „geh.“", "'Hello', he said, 'go.'", "„Hallo“, sagte er, „geh.“"),
        ("Okay.\n\nNote: the same.", "Okay.", "Okay."),
    ],
)
def test_chatter_never_takes_the_translations_place(reply, source, line):
    assert as_one_line(reply, source) == line


@pytest.mark.parametrize(
    ("reply", "is_cut_short", "lines", "is_sure"),
    [
        ("Eins.\nZwei.\nDrei.\n\nNote: it is formal. Ask again.", False, "Eins.|Zwei.|Drei.", True),
        ("Here it is:\nEins.\nZwei.\nDrei.", False, "Eins.|Zwei.|Drei.", True),
        ("Zutaten:\nZwei.\nDrei.", False, "Zutaten:|Zwei.|Drei.", True),
        ("Eins.\n\nZwei.\n\nDrei.", False, "Eins.|Zwei.|Drei.", True),
        ("Sure, here you go!\n\nEins. Zwei.\nDrei.", False, "Eins.|Zwei.|Drei.", True),
        ("一。二。三。", False, "一。|二。|三。", True),
        ("Один.\nДв", True, "Один.|Дв|", True),
        ("Eins und zwei. Drei drei.", False, "Eins und zwei.||Drei drei.", False),
        ("", False, "||", True),
    ],
)
def test_a_whole_documents_lines_do_not_shift(reply, is_cut_short, lines, is_sure):
    found = as_lines(reply, ["One.", "Two.", "Three."], "en", "de", is_cut_short)
    assert found == (lines.split("|"), is_sure)


def test_a_passing_fault_is_asked_for_again(translate, caplog):
    parts = [{"type": "text", "text": f"Ja {KEY}"}]
    replies = [completion(parts), completion(""), completion("Ich ha", "error")]
    with serving(lambda _: replies.pop()) as (url, _):
        assert [translate(url, "a").out for _ in range(4)] == ["Ich ha\n", "\n", *["Ja …\n"] * 2]
    assert "1 broken off" in caplog.text


@pytest.mark.usefixtures("translate")
@pytest.mark.parametrize("options", [{}, {"context": 1}, {"context": 1, "prompt": "prompt"}])
def test_a_fault_travels_with_its_line_and_a_blank_source_has_none(options):
    Path("prompt").write_text("Translate.\n\n{source}")
    replies = {"a": completion("A"), "b": completion("Ha", "error"), "c": completion("<think>so")}
    with serving(lambda body: replies[source_of(body)]) as (url, seen):
        translator = Translator("m", tgt="de", server=url, **options)
        (found,) = translator.translate([["a", "", "b", "c"]])
        output = translate_output(translator.engine, [Document("", ["a", "", "b", "c"])])
    assert [each.fault for each in found] == [None, None, "broken off", "empty"]
    assert output.failed == {2: "broken off", 3: "empty"}
    assert sorted(map(source_of, seen)) == [*"abbcc"]


@pytest.mark.usefixtures("translate")
def test_a_repeat_is_asked_for_anew_and_then_cached_too():
    with serving(shout) as (url, seen):
        translator = Translator("m", tgt="de", server=url)
        again = translator.engine.with_options(replace(translator.options, repeat=1))
        for engine in [translator.engine, again] * 2:
            assert [*engine.translate([Document("", ["a"])])] == ["A"]
    assert len(seen) == 2 and seen[0] == seen[1]


@pytest.mark.usefixtures("translate")
def test_a_row_of_whole_documents_is_mended_and_then_has_no_failed_requests():
    write_documents("documents", [Document("1", ["One.", "Two."], ["Eins.", "Zwei."])])
    replies = [completion("Eins.\nZwei."), completion("Eins.\nZw", "error")]
    with serving(lambda _: replies.pop()) as (url, _):
        translator = Translator("m", tgt="de", server=url, whole_documents=True)
        for failed in ({0: "broken off", 1: "broken off"}, {}):
            translate_with(translator.engine, translator.options, "documents", "test.txt")
            assert read_failed("test.txt") == failed and may_pass("test.txt") == bool(failed)
    assert Path("test.txt").read_text() == "Eins.\nZwei.\n"
