"""Tiny random checkpoints of each family, in the layouts that the hub has."""

import io
import json
from functools import cache

import pytest
import torch
from safetensors.torch import save_file

LINES = [
    "The old house is very small.",
    "She likes her new lamp, and he likes it too.",
    "Das alte Haus ist sehr klein.",
    "Sie mag ihre neue Lampe, und er mag sie auch.",
    "translate English to German: / <pad> </s> <extra_id_0> >>deu<< de_DE",
]
PROMPT = "translate English to German: "

_T5 = {"d_model": 16, "d_kv": 6, "d_ff": 24, "num_layers": 2, "num_decoder_layers": 1}
_T5 |= {"num_heads": 3, "decoder_start_token_id": 0}
_T5 |= {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 16}
_TASKS = {"task_specific_params": {"translation_en_to_de": {"prefix": PROMPT}}}
_GATED = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
_BART = {"d_model": 16, "encoder_layers": 2, "decoder_layers": 1, "scale_embedding": True}
_BART |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2}
_BART |= {"encoder_ffn_dim": 24, "decoder_ffn_dim": 24, "max_position_embeddings": 128}
_MARIAN = _BART | {"activation_function": "swish", "eos_token_id": 0}

# The classes of model and tokenizer, the settings, and how transformers names the two languages.
FAMILIES = {
    "t5": ("T5", "T5", _T5 | _TASKS, ()),
    "flan-t5": ("T5", "T5", _T5 | _TASKS | _GATED, ()),
    "mt5": ("MT5", "T5", _T5, ()),
    "madlad": ("T5", "T5", _T5 | _GATED, ()),
    "marian": ("Marian", "Marian", _MARIAN, ()),
    "marian-group": ("Marian", "Marian", _MARIAN | {"share_encoder_decoder_embeddings": False}, ()),
    "mbart": ("MBart", "MBart", _BART, ("en_XX", "de_DE")),
    "mbart-50": ("MBart", "MBart50", _BART, ("en_XX", "de_DE")),
    "m2m100": ("M2M100", "M2M100", _BART, ("en", "de")),
    "nllb": ("M2M100", "Nllb", _BART, ("eng_Latn", "deu_Latn")),
}


@cache
def _sentencepiece(kind="unigram", for_t5=False, lines=tuple(LINES), symbols=()):
    """Return a model and its pieces."""
    sentencepiece, model = pytest.importorskip("sentencepiece"), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type=kind,
        vocab_size=80,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        user_defined_symbols=[*symbols],
        num_threads=1,
        minloglevel=2,
        **({"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1} if for_t5 else {}),
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return model.getvalue(), processor.id_to_piece([*range(len(processor))])


def _write_vocabulary(folder, pieces):
    ids = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    (folder / "vocab.json").write_text(json.dumps(ids))


def _write_tokenizer(family, folder):
    import transformers

    _, kind, _, languages = FAMILIES[family]
    options = dict(zip(("src_lang", "tgt_lang"), languages, strict=False))
    if kind == "Marian":
        source, pieces = _sentencepiece(lines=(*LINES[:2], LINES[-1]))
        target, others = _sentencepiece(lines=tuple(LINES[2:]))
        (folder / "source.spm").write_bytes(source)
        (folder / "target.spm").write_bytes(target)
        codes = [">>nld<<", ">>deu<<"] if family == "marian-group" else []
        _write_vocabulary(folder, ["</s>", *codes, *sorted(pieces + others), "<pad>"])
        options = {"source_lang": "en", "target_lang": "gmw" if codes else "de"}
    else:
        tags = ("<2de>", "<2de_CH>", "<2fr>", "<2ja>") if family == "madlad" else ()
        algorithm = "bpe" if kind == "Nllb" else "unigram"
        model, pieces = _sentencepiece(algorithm, kind == "T5", symbols=tags)
        (folder / ("spiece.model" if kind == "T5" else "sentencepiece.bpe.model")).write_bytes(
            model
        )
        if kind == "Nllb":
            options["extra_special_tokens"] = [*languages, "zho_Hans", "zho_Hant"]
        if kind == "M2M100":
            _write_vocabulary(folder, ["<s>", "<pad>", "</s>", *sorted(pieces)])
    (folder / "tokenizer_config.json").write_text(
        json.dumps({"tokenizer_class": f"{kind}Tokenizer", **options})
    )
    tokenizer = getattr(transformers, f"{kind}Tokenizer").from_pretrained(folder)
    if family not in ("mt5", "mbart-50"):  # these come with a bare SentencePiece model
        tokenizer.save_pretrained(folder)
    return tokenizer


def write_checkpoint(family, folder):
    """Return transformers' model and tokenizer."""
    transformers = pytest.importorskip("transformers")
    kind, _, settings, _ = FAMILIES[family]
    tokenizer = _write_tokenizer(family, folder)
    size = max(tokenizer.get_vocab().values()) + (110 if family == "m2m100" else 3)
    settings = settings | {"vocab_size": size, "pad_token_id": tokenizer.pad_token_id}
    if kind == "Marian":
        settings["decoder_start_token_id"] = tokenizer.pad_token_id
    torch.manual_seed(0)
    config = getattr(transformers, f"{kind}Config")(**settings)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    if family in ("flan-t5", "mt5", "madlad"):
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    with torch.no_grad():  # so that no norm or bias is left at a value that hides a slip
        learned = [each for each in model.parameters() if each.requires_grad]
        for each in [*learned, *([model.final_logits_bias] if kind in ("Marian", "MBart") else [])]:
            each.add_(0.3 * torch.randn_like(each))
    if family == "marian":  # as most of OPUS-MT is
        config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    elif family == "madlad":  # it has its shared table under the decoder's name alone
        config.save_pretrained(folder)
        others = "shared.weight", "encoder.embed_tokens.weight"
        tensors = {name: value for name, value in model.state_dict().items() if name not in others}
        save_file(tensors, folder / "model.safetensors")
    else:
        model.save_pretrained(folder, max_shard_size="20KB" if family == "nllb" else "1GB")
    return model, tokenizer
