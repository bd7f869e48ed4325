"""A Hugging Face checkpoint as the subwords and weights that runs start from."""

from anaphor.model.pretrained.convert import convert_backbone
from anaphor.model.weights import WEIGHTS, save_tensors


def write_backbone(name: str, src: str, tgt: str, subwords: str, weights: str) -> None:
    """`name` is a folder or a name on the hub, and `src` and `tgt` are languages."""
    vocabulary, tensors = convert_backbone(name, src, tgt)
    save_tensors(weights, WEIGHTS, tensors, {})
    vocabulary.save(subwords)
