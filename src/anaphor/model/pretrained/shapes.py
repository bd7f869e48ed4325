"""A checkpoint's config.json as our settings, and those settings as a vocabulary stores them."""

from dataclasses import dataclass, replace

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.settings import ModelSettings
from anaphor.model.architecture import Activation, Architecture, Positions
from anaphor.model.pretrained.files import CheckpointFiles

_ACTIVATIONS: dict[str, Activation] = {
    "relu": "relu",
    "gelu": "gelu",
    "gelu_new": "gelu-tanh",
    "gelu_pytorch_tanh": "gelu-tanh",
    "silu": "swish",
    "swish": "swish",
}
_POSITIONS: dict[str, Positions] = {"marian": "marian", "mbart": "learned", "m2m_100": "fairseq"}


@dataclass(frozen=True)
class Shape(ModelSettings):
    def __post_init__(self) -> None:
        """T5's heads have a width of their own, so they need not divide the model's."""


def stored_shape(network: Record, rates: ModelSettings) -> tuple[ModelSettings, Architecture]:
    """Return what `Vocabulary.backbone` describes, with the dropout of `rates`."""
    fields = network["architecture"]
    frame = {key: tuple(ids) for key, ids in fields.items() if isinstance(ids, list)}
    return rates.dropouts_on(Shape(**network["model"])), Architecture(**fields | frame)


def read_shape(files: CheckpointFiles) -> tuple[Shape, Architecture]:
    """Return a checkpoint's sizes, and the ways in which it departs from the papers' model."""
    shape, architecture = _t5(files) if files.is_t5 else _bart(files)
    # Every family gets a bias, as that keeps the separator out of a sentence-level model.
    return shape, replace(architecture, output_bias=True)


def _t5(files: CheckpointFiles) -> tuple[Shape, Architecture]:
    config, is_original = files.config, files.family == "t5"
    feed_forward = config.get("feed_forward_proj", "relu" if is_original else "gated-gelu")
    activation = "gelu_new" if feed_forward == "gated-gelu" else feed_forward.removeprefix("gated-")
    # Before transformers 5, only the tying of the output layer told of its scaling.
    scales_output = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    shape = Shape(
        encoder_layers=config["num_layers"],
        decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
        width=config["d_model"],
        heads=config["num_heads"],
        feed_forward=config["d_ff"],
        norm="pre",
    )
    return shape, Architecture(
        activation=_activation(activation, files),
        gated=feed_forward.startswith("gated-"),
        rms_norm=True,
        norm_epsilon=config.get("layer_norm_epsilon", 1e-6),
        biases=False,
        head_width=config["d_kv"],
        scales_attention=False,
        positions="relative",
        buckets=config.get("relative_attention_num_buckets", 32),
        farthest=config.get("relative_attention_max_distance", 128),
        scales_embeddings=False,
        scales_output=is_original and scales_output is not False,
    )


def _bart(files: CheckpointFiles) -> tuple[Shape, Architecture]:
    """Marian, mBART and M2M100 all have BART's layers."""
    config, family = files.config, files.family
    for size in ("attention_heads", "ffn_dim"):
        if config[f"encoder_{size}"] != config[f"decoder_{size}"]:
            raise AnaphorError(
                f"encoder_{size} and decoder_{size} differ",
                "Give a model whose encoder and decoder layers have the same sizes",
                files.name,
            )
    shape = Shape(
        encoder_layers=config["encoder_layers"],
        decoder_layers=config["decoder_layers"],
        width=config["d_model"],
        heads=config["encoder_attention_heads"],
        feed_forward=config["encoder_ffn_dim"],
        norm="post" if family == "marian" else "pre",
    )
    activation = config.get("activation_function", "relu" if family == "m2m_100" else "gelu")
    return shape, Architecture(
        activation=_activation(activation, files),
        positions=_POSITIONS[family],
        max_positions=config["max_position_embeddings"] if family == "mbart" else 0,
        scales_embeddings=config.get("scale_embedding", family == "m2m_100"),
        embedding_norm=family == "mbart",
    )


def _activation(name: str, files: CheckpointFiles) -> Activation:
    if name not in _ACTIVATIONS:
        cure = f"Give a model with one of: {', '.join(_ACTIVATIONS)}"
        raise AnaphorError(f"the activation '{name}' is not supported", cure, files.name)
    return _ACTIVATIONS[name]
