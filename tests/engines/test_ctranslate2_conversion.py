import pytest
import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.core.symbols import PAD
from anaphor.engines.ctranslate2.conversion import export_network
from anaphor.model.architecture import PLAIN, Architecture
from anaphor.model.separator import add_separator_inputs
from anaphor.model.transformer import Blueprint, Transformer
from tests.toys import VOCABULARY, toy_model, toy_windows, whole_batch

ctranslate2 = pytest.importorskip("ctranslate2")

T5 = {"rms_norm": True, "norm_epsilon": 1e-3, "biases": False, "scales_attention": False}
T5 |= {"positions": "relative", "buckets": 8, "farthest": 10, "scales_embeddings": False}
NETWORKS = {
    "post-norm": ("post", "none", PLAIN),
    "pre-norm": ("pre", "decoder", PLAIN),
    "all tied": ("post", "all", PLAIN),
    "t5": ("pre", "all", Architecture(**T5, scales_output=True, src_prefix=(5, 6))),
    "flan-t5": ("pre", "none", Architecture("gelu-tanh", True, **T5, head_width=6)),
    "marian": ("post", "all", Architecture("swish", positions="marian", output_bias=True)),
    "mbart": (
        "pre",
        "all",
        Architecture(
            "gelu",
            positions="learned",
            max_positions=40,
            embedding_norm=True,
            src_suffix=(7,),
            tgt_prefix=(1, 8),
        ),
    ),
}


def network(norm, tying, architecture):
    torch.manual_seed(0)
    settings = ModelSettings(2, 3, 16, 2, 24, norm=norm, tie_embeddings=tying)
    blueprint = Blueprint(
        VOCABULARY, VOCABULARY, settings, CoreferenceSettings(), 3, architecture=architecture
    )
    model = Transformer(blueprint).eval()
    if architecture is not PLAIN:
        add_separator_inputs(model)
    with torch.no_grad():  # new norms and biases are all alike, which would hide a mix-up
        for weights in model.parameters():
            weights += 0.1 * torch.randn_like(weights)
    return model


def largest_error(model, folder):
    batch, frame = whole_batch(toy_windows()), model.architecture
    with torch.no_grad():
        ours = model.token_log_probs(batch, model.decode(batch, model.encode(batch)))
    src, tgt = ([row[row != PAD].tolist() for row in side] for side in (batch.src, batch.tgt))
    scored = ctranslate2.Translator(str(folder), intra_threads=1).score_batch(
        [[*map(str, (*frame.src_prefix, *ids, *frame.src_suffix))] for ids in src],
        [[*map(str, (*frame.tgt_prefix[1:], *ids[:-1]))] for ids in tgt],
    )
    theirs = [p for each in scored for p in each.log_probs[len(frame.tgt_prefix) - 1 :]]
    return float((ours[batch.tgt_real] - torch.tensor(theirs)).abs().max())


@pytest.mark.parametrize("kind", NETWORKS)
def test_every_token_gets_our_probability(kind, tmp_path):
    model = network(*NETWORKS[kind])
    export_network(model, tmp_path, "float32")
    assert largest_error(model, tmp_path) < 1e-4


@pytest.mark.parametrize("kind", ["post-norm", "all tied"])
def test_int8_is_close(kind, tmp_path):
    """With weights of all eight bits, the error is over 1 on a CPU that has only AVX2."""
    model = network(*NETWORKS[kind])
    export_network(model, tmp_path, "int8")
    assert 1e-4 < largest_error(model, tmp_path) < 0.15


@pytest.mark.parametrize(
    "system", ["hybrid-context", "g-transformer", "codonmt", "trans-c-embedding", "han-prev"]
)
def test_other_networks_are_refused(system, tmp_path):
    with pytest.raises(AnaphorError, match="only plain Transformers"):
        export_network(toy_model(system), tmp_path, "float32")
    assert not [*tmp_path.iterdir()]
