"""A checkpoint's shape, tokenizer, languages and weights, put together as a model of ours."""

from dataclasses import asdict, replace

from anaphor.core.documents import Sentence
from anaphor.core.errors import AnaphorError
from anaphor.model.pretrained.files import CheckpointFiles
from anaphor.model.pretrained.languages import language_frame
from anaphor.model.pretrained.shapes import read_shape
from anaphor.model.pretrained.tensors import convert_tensors, embeddings_of
from anaphor.model.pretrained.tokenizer import read_subwords
from anaphor.model.weights import Tensors
from anaphor.text.subwords import Vocabulary


def convert_backbone(name: str, src: str, tgt: str) -> tuple[Vocabulary, Tensors]:
    """Return a checkpoint's subwords, which also record its shape, and its weights.

    `name` is a folder or a name on the hub. The weights are those of a sentence-level model.
    """
    files = CheckpointFiles(name)
    try:
        shape, architecture = read_shape(files)
        source, target, codes = read_subwords(files)
        frame = language_frame(files, codes, src, tgt)
        tensors = files.tensors()
        tying, embeddings = embeddings_of(tensors)
        numberings = source.numbering, target.numbering
        weights = convert_tensors(tensors, embeddings, shape, architecture, *numberings)
    except KeyError as error:
        raise AnaphorError(
            f"the checkpoint has no {error}",
            "Give a whole encoder-decoder, as `save_pretrained` of model and tokenizer writes it",
            name,
        ) from error
    for side, subwords in (("src", source), ("tgt", target)):
        if (table := weights.get(f"{side}_embedding.weight")) is not None:
            full_stop = subwords.ids(Sentence("a.", ()))[-1]
            weights[f"{side}_embedding.separator"] = table[full_stop].clone()
    architecture = replace(
        architecture,
        src_prefix=tuple(source.numbering.ours[frame.src_prefix].tolist())
        + tuple(source.ids(Sentence(frame.prompt, ()))),
        src_suffix=tuple(source.numbering.ours[frame.src_suffix].tolist()),
        tgt_prefix=tuple(target.numbering.ours[frame.tgt_prefix].tolist()),
    )
    network = {
        "family": files.family,
        "tgt": tgt,
        "model": asdict(replace(shape, tie_embeddings=tying)),
        "architecture": asdict(architecture),
    }
    return Vocabulary(source, target, network), weights
