import pytest
import torch

from anaphor import AnaphorError, Document, Translator
from anaphor.bench.sides.llm import plain_ids, plain_loop, plain_model
from anaphor.engines.llm.half_weights import pack_half_weights
from anaphor.engines.opening import open_engine
from anaphor.engines.options import Options
from anaphor.model import precision

transformers = pytest.importorskip("transformers")

DOCUMENTS = [["a b", "c a a b c", "b"], ["c c c b a", "a"], ["b b"]]
TEMPLATE = "{% for m in messages %}{{ m.role }} {{ m.content }} <end> {% endfor %}assistant"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A chat model with random weights, whose tokens are words."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["?", "<end>", "user", "assistant", "Translate", "<", "end", ">", *"abcdefgh"]
    core = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>")
    tokenizer.chat_template = TEMPLATE
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.LlamaConfig(
        vocab_size=len(words), **sizes, num_hidden_layers=2, initializer_range=0.5, eos_token_id=1
    )
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("chat")
    for part in (tokenizer, transformers.LlamaForCausalLM(config)):
        part.save_pretrained(path)
    return path


@pytest.mark.parametrize("context", [0, 2])
def test_it_writes_what_a_plain_loop_over_generate_writes(folder, context):
    translator = Translator(folder, tgt="de", context=context, device="cpu")
    found = [each.text for own in translator.translate(DOCUMENTS) for each in own]
    engine = translator.engine
    assert found == [*plain_loop(plain_model(folder, engine), engine, DOCUMENTS)]
    assert len({*found}) > 3


@pytest.mark.parametrize(
    ("kind", "shape", "settings"),
    [
        ("Llama", {}, {}),
        ("Qwen2", {}, {"repetition_penalty": 1.5, "min_new_tokens": 3}),
        ("Mistral", {"sliding_window": 6}, {}),
        ("Gemma2", {"sliding_window": 6, "head_dim": 8, "tie_word_embeddings": False}, {}),
        ("Lfm2", {"layer_types": ["conv", "full_attention"]}, {}),
    ],
)
def test_texts_that_end_at_different_times_are_each_what_generate_writes(kind, shape, settings):
    from anaphor.engines.llm.generation import generate

    sizes = {"vocab_size": 20, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 2, "num_key_value_heads": 1, "initializer_range": 0.5}
    torch.manual_seed(0)
    config = getattr(transformers, f"{kind}Config")(**sizes, **shape, eos_token_id=1)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.generation_config.update(**settings)
    prompts = [[3, 4, *torch.randint(2, 20, [size]).tolist()] for size in (0, 3, 150, 9, 40, 9, 1)]
    limits, expected = [9, 20, 4, 3, 15, 20, 12], []
    for prompt, limit in zip(prompts, limits, strict=True):
        ids = torch.tensor([prompt])
        given = {"attention_mask": torch.ones_like(ids), "max_new_tokens": limit}
        expected.append(model.generate(ids, **given)[0, len(prompt) :].tolist())
    found = generate(model, 1, prompts, limits, 1, 8000)
    assert [each.ids + [1] * each.has_ended for (each,) in found] == expected
    assert len({token for each in expected for token in each}) > 5


@pytest.mark.skipif("fbgemm" not in torch.backends.quantized.supported_engines, reason="needs x86")
def test_weights_are_kept_in_16_bits_only_where_that_changes_no_product():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(40, 50).bfloat16().float(), torch.nn.Linear(50, 9))
    states = torch.randn(3, 5, 40)[:, 1:]
    with torch.inference_mode():
        expected = model(states)
        pack_half_weights(model)
        torch.testing.assert_close(model(states), expected, rtol=0, atol=2e-6)
    assert ["forward" in vars(each) for each in model] == [True, False]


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
    ids = engine.ids(engine.request(Document("", ["a <end> b"]), 0, {}))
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
