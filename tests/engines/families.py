"""Tiny random models of the families of LLMs that people use."""

import torch

SIZES = {
    "vocab_size": 40,
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 8,
    "initializer_range": 0.5,
    "tie_word_embeddings": False,
    "eos_token_id": 1,
    "pad_token_id": None,
}
SLIDING = {"sliding_window": 6, "layer_types": ["sliding_attention", "full_attention"]}
EYE = {"hidden_size": 16, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
LATENT = {"kv_lora_rank": 8, "q_lora_rank": 8, "qk_rope_head_dim": 8, "qk_nope_head_dim": 8}
EXPERTS = {"n_routed_experts": 4, "n_group": 1, "topk_group": 1, "moe_intermediate_size": 8}
LINEAR = {
    "layer_types": ["linear_attention", "full_attention"],
    **{f"linear_{side}_head_dim": 8 for side in ("key", "value")},
    **{f"linear_num_{side}_heads": 2 for side in ("key", "value")},
}
# The settings of its text model, and of its vision model if it has one.
FAMILIES = {
    "llama": ({}, None),
    "qwen2": ({}, None),  # and QwQ
    "qwen3": ({}, None),
    "mistral": ({"sliding_window": 6}, None),
    "lfm2": ({"layer_types": ["conv", "full_attention"]}, None),
    "gpt_oss": (SLIDING | {"num_local_experts": 4, "num_experts_per_tok": 2}, None),
    "deepseek_v3": (
        LATENT
        | EXPERTS
        | {"num_key_value_heads": 2, "v_head_dim": 4}
        | {"num_experts_per_tok": 2, "first_k_dense_replace": 1},
        None,
    ),
    "gemma3": (SLIDING, EYE),  # and TranslateGemma
    "mistral3": ({"model_type": "mistral", "sliding_window": None}, EYE),
    "qwen3_5": (LINEAR, {"depth": 1, "hidden_size": 16, "intermediate_size": 8, "num_heads": 2}),
}


def tiny_model(family, **more):
    import transformers

    text, vision = FAMILIES[family]
    settings, kind = SIZES | text | more, transformers.AutoModelForCausalLM
    if vision:
        settings = {"text_config": settings, "vision_config": {**vision}}
        settings |= {"tie_word_embeddings": False, "initializer_range": 0.5}
        kind = transformers.AutoModelForImageTextToText
    torch.manual_seed(0)
    return kind.from_config(transformers.AutoConfig.for_model(family, **settings)).eval()
