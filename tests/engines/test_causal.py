import json
from string import ascii_letters
from types import SimpleNamespace

import pytest
import torch

from anaphor import AnaphorError, Document, Translation, Translator
from anaphor.bench.llm import plain_ids, plain_loop, plain_model
from anaphor.engines.llm.half_weights import HalfLinear, pack_half_weights
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.model import precision
from tests.engines.families import FAMILIES, tiny_model

transformers = pytest.importorskip("transformers")

LONG = "x" * 40  # one token, which keeps a random reply from being too long for a translation
DOCUMENTS = [["a b", "c a a b c", "b"], ["c c c b a", "a"], ["b b"]]
DOCUMENTS = [[f"{text} {LONG}" for text in document] for document in DOCUMENTS]
TEMPLATE = "{% for m in messages %}{{ m.role }} {{ m.content }} <end> {% endfor %}assistant"


PROMPTS = [[3, 4, *(2 + n * n % 17 for n in range(size))] for size in (0, 3, 150, 9, 40, 1)]


def save(path, model, template=TEMPLATE, special=()):
    """Save it with a tokenizer whose tokens are words."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["?", "<end>", "user", "assistant", "Translate", "<", "end", ">", *special]
    words += [*ascii_letters][: 40 - len(words)]
    core = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    core.add_special_tokens([*special])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>")
    tokenizer.chat_template = template
    for part in (tokenizer, model):
        part.save_pretrained(path)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save(tmp_path_factory.mktemp("chat"), tiny_model("llama"))


def written_by_generate(model, prompt, limit, beam=1):
    ids = torch.tensor([prompt])
    given = {"attention_mask": torch.ones_like(ids), "eos_token_id": 1, "pad_token_id": 1}
    return model.generate(ids, **given, max_new_tokens=limit, num_beams=beam)[0, len(prompt) :]


def plain_log_probs(model, prompt, reply):
    logits = model(torch.tensor([prompt + reply])).logits[0, len(prompt) - 1 : -1]
    return logits.log_softmax(-1)[range(len(reply)), reply].tolist()


@pytest.mark.parametrize("context", [0, 2])
def test_it_writes_what_a_plain_loop_over_generate_writes(folder, context):
    translator = Translator(folder, tgt="de", context=context, device="cpu")
    found = [each.text for own in translator.translate(DOCUMENTS) for each in own]
    engine = translator.engine
    assert found == [*plain_loop(plain_model(folder, engine), engine, DOCUMENTS)]
    assert len({*found}) > 3


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        *((family, {}) for family in FAMILIES),
        ("qwen2", {"repetition_penalty": 1.5, "min_new_tokens": 3}),
        *((family, {"use_cache": False}) for family in ("llama", "qwen3", "mistral3")),
    ],
)
def test_search_and_scores_in_batches_are_those_of_transformers(family, settings):
    from anaphor.engines.llm.generation import generate, log_probs

    model = tiny_model(family, use_cache=settings.get("use_cache", True))
    model.generation_config.update(**settings)
    for beam, limits in [(1, [9, 16, 4, 3, 12, 7]), (2, [16] * 3)]:
        prompts = PROMPTS[-len(limits) :]
        pairs = zip(prompts, limits, strict=True)
        expected = [written_by_generate(model, *pair, beam).tolist() for pair in pairs]
        found = generate(model, 1, prompts, limits, beam, 8000)
        assert [best.ids + [1] * best.has_ended for best, *_ in found] == expected
        assert len({token for written in expected for token in written}) > 5
    pairs = [(prompt, [5, 6, 7, 1][len(prompt) % 3 :]) for prompt in PROMPTS]
    for found, pair in zip(log_probs(model, pairs, 8000), pairs, strict=True):
        assert found == pytest.approx(plain_log_probs(model, *pair), abs=2e-3)


@pytest.mark.parametrize("family", ["gemma3", "mistral3", "qwen3_5"])
def test_a_multimodal_model_translates_and_scores(tmp_path, family):
    save(tmp_path, model := tiny_model(family), template=None)
    (tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": TEMPLATE}))
    translator = Translator(tmp_path, tgt="de", device="cpu")
    engine = translator.engine
    prompt = plain_ids(engine, ["a b"], [])[0].tolist()
    found = [line.text for line in translator.translate(DOCUMENTS[:1])[0]]
    assert found == [*plain_loop(model, engine, DOCUMENTS[:1])] and any(found)
    expected = sum(plain_log_probs(model, prompt, engine.tokenizer.encode("c <end>")))
    assert translator.score([Document("", ["a b"], ["c"])]) == pytest.approx([expected], abs=1e-3)


def spaced_template(text, **arguments):
    """With a tokenizer like Llama 2's, which marks a space and puts one before a text."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    from anaphor.engines.llm.template import ChatTemplate

    pieces = [*ascii_letters, *"▁\n<>/[]-", "Sie", "▁Sie"]
    core = Tokenizer(models.Unigram([(piece, -1.0) for piece in ["?", *pieces]], 0))
    core.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>")
    tokenizer.chat_template = text
    return ChatTemplate(tokenizer, "en", "de", arguments), tokenizer.convert_ids_to_tokens


def turns(opening, start, more=""):
    """`start` precedes a past reply, and `opening` one that is to be written."""
    turn = f"{{% if m.role == 'user' %}}{{{{ m.content }}}}{{% else %}}{{{{ {start} }}}}"
    loop = f"{{% for m in messages %}}{turn}{{{{ m.content }}}}<end>{{% endif %}}{{% endfor %}}"
    return f"{more}{loop}{{% if add_generation_prompt %}}{{{{ {opening} }}}}{{% endif %}}"


@pytest.mark.parametrize(
    ("opening", "start", "before", "first"),
    [
        ("'-bot\n'", "'-bot\n'", "-bot\n", "Sie"),  # TowerInstruct
        ("'[/INST]'", "'[/INST] '", "[/INST]", "▁Sie"),  # Llama 2
        ("'-bot '", "'-bot '", "-bot", "▁Sie"),
        ("'-bot<think>\n'", "'-bot'", "-bot<think>\n\n</think>\n\n", "Sie"),  # QwQ, DeepSeek
        ("'-bot'", "'-bot<final>'", "-bot<final>", "Sie"),  # gpt-oss
        (  # Qwen3
            "'-bot' + ('' if enable_thinking else '<think></think>\n')",
            "'-bot'",
            "-bot<think></think>\n",
            "Sie",
        ),
    ],
)
def test_a_reply_is_scored_as_it_stands_in_its_template(opening, start, before, first):
    template, tokens = spaced_template(turns(opening, start))
    prompt, reply = template.with_reply([{"role": "user", "content": "It"}], "Sie")
    assert ("".join(tokens(prompt)), tokens(reply)) == (f"▁It{before}", [first, "<end>"])


def test_a_request_is_passed_to_the_template(tmp_path, anaphor):
    text = "{{ raise_exception('no such effort') if effort == 0 }}{{ effort }} " + TEMPLATE
    save(tmp_path, tiny_model("llama"), text)
    engine = open_engine(Options(str(tmp_path), tgt="de", request={"effort": "h"}))
    ids = engine.template.prompt([{"role": "user", "content": "a"}])
    assert engine.tokenizer.decode(ids) == "h user a <end> assistant"
    asked = "translate", "--model", tmp_path, "--tgt", "de", "--request", '{"effort": 0}'
    assert "no such effort" in anaphor(*asked, stdin="a").err


def test_translategemma_gets_the_bare_text_with_its_languages(tmp_path):
    text = "{% set c = messages[0].content[0] %}{{ c.source_lang_code[0] }} "
    save(tmp_path, tiny_model("gemma3"), text + "{{ c.target_lang_code[0] }} {{ c.text }}")
    engine = Translator(tmp_path, tgt="de").engine
    ids = engine.template.prompt(engine.request(Document("", ["a b"]), 0, {}).messages)
    assert engine.tokenizer.decode(ids) == "e d a b"


@pytest.mark.parametrize(
    "marks", [("<think>", "</think>"), ("[THINK]", "[/THINK]"), ("<|channel|>", "<|message|>")]
)
def test_a_model_that_must_think_gets_room_and_its_thoughts_go(tmp_path, marks):
    # The next token depends on the last alone: 29 tokens of thoughts, and then "a".
    model, chain = tiny_model("llama", hidden_size=40), [3, 8, *range(11, 40), 9, 10, 1]
    with torch.no_grad():
        for weight in model.model.layers.parameters():
            weight.zero_()
        model.model.embed_tokens.weight.copy_(torch.eye(40))
        model.lm_head.weight.zero_()[chain[1:], chain[:-1]] = 1
    save(tmp_path, model, "{# it thinks #}" + TEMPLATE, marks)
    assert Translator(tmp_path, tgt="de").translate([["b"]]) == [[Translation("a")]]


def test_a_sentence_that_is_too_long_to_read_ends_no_run(tmp_path):
    save(tmp_path, tiny_model("llama", max_position_embeddings=60))
    ((short, long),) = Translator(tmp_path, tgt="de").translate([[LONG, "a " * 60]])
    assert short.text and long == Translation("", fault="refused")


def test_it_takes_the_native_engines_kernels_on_a_gpu(folder, monkeypatch):
    from anaphor.engines.llm import causal

    # The choice is the process's, and can be made without a card.
    monkeypatch.setattr(
        causal, "gpu_kernels", lambda kind, _: precision.gpu_kernels(kind, torch.device("cuda"))
    )
    translator, seen = Translator(folder, tgt="de", device="cpu"), []
    translator.engine.model.register_forward_hook(
        lambda *_: seen.append(torch.backends.cuda.cudnn_sdp_enabled())
    )
    translator.translate([["a"]])
    translator.score([Document("", ["a"], ["b"])])
    assert {*seen} == {False} and torch.backends.cuda.cudnn_sdp_enabled()


def test_batches_follow_the_cards_memory(monkeypatch):
    from anaphor.engines.llm.generation import batch_tokens

    eight_billion = SimpleNamespace(
        config=transformers.LlamaConfig(),
        dtype=torch.bfloat16,
        device=torch.device("cuda"),
        get_memory_footprint=lambda: 16e9,
    )
    for memory, least in [(24e9, 4000), (80e9, 32_000), (180e9, 80_000)]:
        card = SimpleNamespace(total_memory=memory)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _, card=card: card)
        keys_and_values = 2 * 32 * 4096 * 2
        assert least < batch_tokens(eight_billion) < (memory - 16e9) / 2 / keys_and_values


def test_a_large_vocabulary_leaves_a_batch_of_scores_thousands_of_tokens():
    from anaphor.engines.llm.generation import log_probs

    model, sizes = tiny_model("llama"), []
    vars(model.config).update(vocab_size=262_144, hidden_size=2560)  # as Gemma 3's, in 4B
    model.register_forward_pre_hook(lambda _, given: sizes.append(given[0].numel()))
    log_probs(model, [([n % 40] * 100, [5] * 20) for n in range(100)], 32_000)
    assert max(sizes) > 4000


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="needs x86")
def test_weights_are_kept_in_16_bits_only_where_that_changes_no_product():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(40, 50).bfloat16().float(), torch.nn.Linear(50, 9))
    states = torch.randn(3, 5, 40)[:, 1:]
    with torch.inference_mode():
        expected = model(states)
        pack_half_weights(model)
        torch.testing.assert_close(model(states), expected, rtol=0, atol=2e-6)
    assert [*map(type, model)] == [HalfLinear, torch.nn.Linear]


def test_a_score_is_the_log_probability_of_the_reply_and_its_end(folder):
    translator = Translator(folder, tgt="de", context=1, device="cpu")
    engine, expected = translator.engine, []
    documents = [Document("", each, [f"d {text}" for text in each]) for each in DOCUMENTS]
    for each in documents:
        for number in each.scored:
            first = max(0, number - 1)
            ids = plain_ids(engine, each.src[first : number + 1], each.tgt[first:number])
            reply = torch.tensor([engine.tokenizer.encode(f"{each.tgt[number]} <end>")])
            logits = engine.model(torch.cat([ids, reply], 1)).logits[0, ids.size(1) - 1 : -1]
            expected.append(logits.log_softmax(-1).gather(1, reply.T).sum().item())
    assert translator.score(documents) == pytest.approx(expected, abs=1e-3)


def test_a_beam_gives_lists_with_the_best_first(folder):
    engine = open_engine(Options(str(folder), tgt="de", device="cpu", beam=3))
    for found in engine.nbest([Document("", ["a b", "b a"])]):
        scores = [each.score for each in found]
        assert len({*scores}) == 3 and scores == sorted(scores, reverse=True)


def test_a_special_token_in_a_document_ends_no_turn(folder):
    engine = Translator(folder, tgt="de", device="cpu").engine
    ids = engine.template.prompt(engine.request(Document("", ["a <end> b"]), 0, {}).messages)
    assert engine.tokenizer.convert_ids_to_tokens(ids)[-7:] == [
        "a",
        "<",
        "end",
        ">",
        "b",
        "<end>",
        "assistant",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("size", ["135M", "360M"])
def test_smollm2_writes_what_generate_writes(size):
    documents = [["I bought a lamp.", "It is old."], ["Where is the dog?", "It is asleep."]]
    model = f"HuggingFaceTB/SmolLM2-{size}-Instruct"
    translator = Translator(model, tgt="de", context=1, device="cpu")
    found = [each.text for own in translator.translate(documents) for each in own]
    print(found)
    engine = translator.engine
    assert found == [*plain_loop(plain_model(model, engine), engine, documents)]


def test_it_translates_and_scores_in_bf16_and_refuses_int8(folder, monkeypatch):
    monkeypatch.setattr(precision, "has_bf16", lambda _: True)
    plain, rounded = (Translator(folder, tgt="de", precision=each) for each in ("fp32", "bf16"))
    documents = [Document("", ["a b"], ["c a"])]
    assert 0 < abs(rounded.score(documents) / plain.score(documents) - 1) < 0.05
    assert [*map(len, rounded.translate(DOCUMENTS))] == [*map(len, DOCUMENTS)]
    with pytest.raises(AnaphorError, match="int8"):
        Translator(folder, tgt="de", precision="int8")
