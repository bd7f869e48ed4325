import hashlib
import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from anaphor import AnaphorError, Document, Translator
from anaphor.analysis.translator import translate_output
from anaphor.core.formats import Format
from anaphor.corpus.stored import write_documents
from anaphor.engines.llm.server import CACHE
from anaphor.evaluation.failed_requests import may_pass, read_failed
from anaphor.stages.own_engine import translate_with
from tests.engines.mock_server import completion, error, serving, source_of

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
    assert "left out of 1 of the replies, such as 'Here it is: Note: it is formal.'" in caplog.text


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
        shown = translate(url, "b").err
    assert "<…> is wrong" in shown and key not in shown + caplog.text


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


def objecting(**objections):
    """A server that has a message against each of these fields."""

    def answer(body):
        messages = [message for name, message in objections.items() if name in body]
        return error(messages[0]) if messages else shout(body)

    return answer


@pytest.mark.parametrize(
    "objections",
    [
        {  # OpenAI's reasoning models
            "chat_template_kwargs": "Unknown parameter: 'chat_template_kwargs'.",
            "max_tokens": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
            "temperature": "Unsupported value: 'temperature' does not support 0 with this model.",
            "reasoning_effort": "Unsupported value: 'reasoning_effort' does not support 'none'.",
        },
        {  # gpt-4o
            "reasoning_effort": "Unrecognized request argument supplied: reasoning_effort",
            "chat_template_kwargs": "Unrecognized request argument supplied: chat_template_kwargs",
        },
        {"reasoning_effort": "Harmony does not support reasoning_effort='none'"},  # vLLM
        {"reasoning_effort": "Unexpected reasoning effort none."},  # a chat template
    ],
)
def test_a_field_that_the_server_objects_to_is_left_out_from_then_on(translate, caplog, objections):
    with serving(objecting(**objections)) as (url, seen):
        for _ in range(2):  # the second run is served from the cache
            assert translate(url, "a\nb\nc\n", "--context", 1).out == "A\nB\nC\n"
    ours = {"chat_template_kwargs", "max_tokens", "temperature", "reasoning_effort"}
    assert len(seen) == 3 + len(objections)
    assert {*seen[-1]} == {"model", "messages", *(ours - {*objections})}
    assert ("may vary" in caplog.text) == ("temperature" in objections)


def test_a_user_sets_or_removes_any_field_and_is_never_overruled(translate, caplog):
    fields = '{"temperature": 0.5, "top_k": 3, "max_tokens": null}'
    with serving(objecting(seed="seed is not supported")) as (url, seen):
        translate(url, "a")
        assert translate(url, "a", "--request", fields).out == "A\n"
        assert (seen[1]["temperature"], seen[1]["top_k"]) == (0.5, 3)
        assert "max_tokens" not in seen[1]
        stopped = translate(url, "\n".join(map(str, range(100))), "--request", '{"seed": 1}')
        assert stopped.code == 2 and "seed is not supported" in stopped.err
        assert translate(url, "a", "--request", "[1]").code == 2


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens is too large: 20000. This model supports at most 16384 completion tokens.",
        "'max_tokens' or 'max_completion_tokens' is too large: 20000.",
        "This model's maximum context length is 16384 tokens. However, you requested more.",
    ],
)
def test_a_long_document_is_not_refused_for_our_limit(translate, message):
    text = "".join(f"{number} {'x' * 200}\n" for number in range(90))
    with serving(lambda b: error(message) if b.get("max_tokens", 0) > 16384 else shout(b)) as mock:
        assert translate(mock[0], text, "--whole-documents").out == text.upper()


@pytest.mark.parametrize("switch", ["reasoning_effort", "chat_template_kwargs", None])
@pytest.mark.parametrize("thoughts", ["", "<think>The user", "The user wants this in German, so"])
def test_thinking_is_off_or_else_has_room(translate, switch, thoughts):
    def answer(body):
        is_off = body.get(switch) in ("none", {"enable_thinking": False})
        has_time = is_off or body["max_tokens"] > 3000
        return completion("Es ist alt.") if has_time else completion(thoughts, "length")

    with serving(answer) as (url, seen):
        assert [translate(url, "It is old.").out for _ in range(2)] == ["Es ist alt.\n"] * 2
    assert len(seen) == (1 if switch else 2)


@pytest.mark.usefixtures("translate")
@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (error("The temperature of this text breaks our policy"), "refused"),
        (error("the request exceeds the available context size"), "refused"),
        (error("flagged by moderation", 403), "refused"),
        (error("failed to parse the output", 500), "broken off"),
        ((200, b'{"choices": [{"message": {"cont'), "broken off"),
        (completion("I'm sorry, but I can't help with that."), "not a translation"),
        (completion("", "length"), "cut at the token limit"),
    ],
)
def test_one_bad_sentence_is_counted_and_not_cached_and_changes_no_other(bad, fault):
    with serving(lambda body: bad if source_of(body) == "b" else shout(body)) as (url, seen):
        (found,) = Translator("m", tgt="de", server=url, context=1).translate([[*"abc"]])
    assert [(line.text, line.fault) for line in found] == [("A", None), ("", fault), ("C", None)]
    assert seen[-1].keys() == seen[0].keys() and len([*CACHE.iterdir()]) == 2


@pytest.mark.parametrize(
    "reply",
    [
        "The shop has closed after 47 years.",
        "Der Laden hat nach 74 Jahren geschlossen.",
        "Le magasin a fermé ses portes après 47 années de travail.",
    ],
)
def test_a_reply_that_fails_a_check_is_reported_and_not_cached(translate, caplog, reply):
    with serving(lambda _: completion(reply)) as (url, seen):
        for _ in range(2):
            translate(url, "The shop has closed after 47 years.")
    assert caplog.text.count("<stdin>:1: the line is") == seen.count(seen[0]) == 2


@pytest.mark.usefixtures("translate")
def test_a_row_without_any_translation_fails():
    with serving(lambda _: completion("<think>The user wants", "length")) as (url, _):
        engine = Translator("m", tgt="de", server=url, request={"seed": 1}).engine
        with pytest.raises(AnaphorError, match="nothing was translated"):
            translate_output(engine, [Document("", ["a", "b"])])
    assert not CACHE.exists()


@pytest.mark.parametrize("body", [b'{"choices": [{"mess', b"", b'{"choices": "\xc3'])
def test_a_body_that_is_cut_off_is_asked_for_again_and_then_reported(translate, caplog, body):
    replies = [completion("Ja."), (200, body)]
    with serving(lambda _: replies.pop() if replies else (200, body)) as (url, _):
        assert translate(url, "Yes.").out == "Ja.\n"
        assert "nothing was translated" in translate(url, "No.").err
    assert "no whole chat completion" in caplog.text


@pytest.mark.usefixtures("translate")
def test_ctrl_c_does_not_wait_for_a_server_that_hangs():
    Path("in").write_text("a\nb\n")
    asked, over = threading.Event(), threading.Event()
    with serving(lambda body: (asked.set(), over.wait(), shout(body))[-1]) as (url, _):
        options = "translate", "in", "--model", "m", "--tgt", "de", "--server", url
        with subprocess.Popen(
            [sys.executable, "-m", "anaphor", *options],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            try:
                assert asked.wait(120)
                run.send_signal(signal.SIGINT)
                assert run.wait(60) == 130
            finally:
                over.set()


@pytest.mark.parametrize(("most", "context"), [(90, 2), (150, 100), (400, 100), (10**6, 100)])
def test_a_server_that_drops_the_oldest_turns_is_found_out(translate, caplog, most, context):
    def like_ollama(body):
        sizes = [len(turn["content"]) // 3 + 4 for turn in body["messages"]]
        while sum(sizes) > most:
            del sizes[0]
        return completion("Die Lampe ist alt.", prompt_tokens=sum(sizes))

    text = "".join(f"Lamp {number} is old.\n" for number in range(12))
    with serving(like_ollama) as (url, _):
        engine = partial(Translator, "m", tgt="de", server=url, context=context)
        for _ in range(2):  # the cache hides nothing
            translate_output(engine().engine, [Document("", text.splitlines())])
    assert caplog.text.count("lack context") == (2 if most < 10**6 else 0)


@pytest.mark.parametrize(
    ("stored", "is_served"),
    [
        ({"text": "Es ist alt.", "fault": None}, True),
        ({"text": "<think>Okay, the", "fault": "cut at the token limit"}, False),
        ({"text": "", "fault": "refused"}, False),
        ({"text": "I'm sorry, but I can't help with that.", "fault": None}, False),
    ],
)
def test_of_the_replies_in_version_1_only_the_good_are_served(translate, stored, is_served):
    ask = "Translate this English text into German. Reply with the translation alone.\n\nIt is old."
    body = {"model": "m", "messages": [{"role": "user", "content": ask}]}
    body |= {"temperature": 0, "max_tokens": 74}
    with serving(lambda _: completion("Sie ist alt.")) as (url, _):
        name = hashlib.sha256(f"{url} {json.dumps(body)}".encode()).hexdigest()
        Format("reply", 1).write(CACHE / f"{name}.json", stored | {"score": None})
        assert translate(url, "It is old.").out == f"{'Es' if is_served else 'Sie'} ist alt.\n"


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
