"""A checkpoint's tokenizer as our subwords, in which no text spells a special token."""

import json
import re
from typing import Any

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.core.formats import Record
from anaphor.core.hub import from_pretrained
from anaphor.model.pretrained.files import CheckpointFiles
from anaphor.text.pretrained import (
    FastSubwords,
    Numbering,
    PretrainedSubwords,
    SentencePieceSubwords,
)

# The checkpoint's id for each of its language codes, which are spelt without their brackets.
Codes = dict[str, int]
Sides = tuple[PretrainedSubwords, PretrainedSubwords, Codes]

_CODE = re.compile(r"([a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3})|>>(.+)<<")
_TARGET_TAG = re.compile(r"<2([a-z]{2,3}(_\w+)?)>")  # MADLAD reads one as text before the source
_SENTINEL = re.compile(r"▁?<extra_id_\d+>")  # mT5 does not list them as special
_CONTROLS = ("<pad>", "<s>", "</s>")


def read_subwords(files: CheckpointFiles) -> Sides:
    """Return the source's subwords, the target's, and the language codes."""
    config = files.config
    numbering = Numbering(config["vocab_size"], config["pad_token_id"], config["eos_token_id"])
    if files.family == "marian":
        return _marian(files, numbering)
    if files.find("tokenizer.json"):
        source, target, codes = _fast(files, files.record("tokenizer.json"), numbering)
        if codes or files.is_t5:  # an early mBART leaves it to transformers to add its codes
            return source, target, codes
    if files.family == "m2m_100" and files.find("vocab.json"):
        return _m2m_100(files, numbering)
    # Only transformers knows how each family renumbers a bare SentencePiece model.
    files.path("spiece.model" if files.is_t5 else "sentencepiece.bpe.model")
    converted = _in_transformers(files, "AutoTokenizer").backend_tokenizer
    return _fast(files, json.loads(converted.to_str()), numbering)


def _fast(files: CheckpointFiles, definition: Record, numbering: Numbering) -> Sides:
    added, pieces = definition["added_tokens"], definition["model"]["vocab"]
    _check_size(files, max([len(pieces) - 1, *(token["id"] for token in added)]), numbering)
    codes = _codes({token["content"]: token["id"] for token in added})
    for token in added:
        token["special"] |= bool(_CODE.fullmatch(token["content"]))
        token["special"] &= not _TARGET_TAG.fullmatch(token["content"])
    if isinstance(pieces, list):
        tags = (_TARGET_TAG.fullmatch(piece) for piece, _ in pieces)
        codes |= {tag[1]: number for number, tag in enumerate(tags) if tag}
        # A unigram model finds any of its pieces in text, unless the piece holds a space.
        special = {token["content"] for token in added if token["special"]}
        for entry in pieces:
            if entry[0] in special or _SENTINEL.fullmatch(entry[0]):
                entry[0] = f" {entry[0]}"
        for token in added:
            token["content"] = f" {token['content']}" if token["special"] else token["content"]
    plain = definition | {"truncation": None, "padding": None, "post_processor": None}
    subwords = FastSubwords(numbering, json.dumps(plain, ensure_ascii=False))
    return subwords, subwords, codes


def _marian(files: CheckpointFiles, numbering: Numbering) -> Sides:
    source = target = files.record("vocab.json")
    of_target = numbering
    if not files.config.get("share_encoder_decoder_embeddings", True):
        target = files.optional_record("target_vocab.json") or source
        size = files.config.get("decoder_vocab_size") or numbering.size
        of_target = Numbering(size, numbering.pad, numbering.eos)
    return (
        _sentencepiece(files, "source.spm", source, numbering),
        _sentencepiece(files, "target.spm", target, of_target),
        _codes(source),
    )


def _m2m_100(files: CheckpointFiles, numbering: Numbering) -> Sides:
    """Its files need not list its languages, which are in transformers' code."""
    ids = files.record("vocab.json")
    subwords = _sentencepiece(files, "sentencepiece.bpe.model", ids, numbering)
    codes = _in_transformers(files, "M2M100Tokenizer").lang_code_to_id
    _check_size(files, max(codes.values()), numbering)
    return subwords, subwords, codes


def _in_transformers(files: CheckpointFiles, kind: str) -> Any:
    transformers = require("transformers", install_extra("pretrained"))
    return from_pretrained(getattr(transformers, kind), files.name)


def _sentencepiece(
    files: CheckpointFiles, model: str, ids: dict[str, int], numbering: Numbering
) -> SentencePieceSubwords:
    _check_size(files, max(ids.values()), numbering)
    spelt = {piece: number for piece, number in ids.items() if not _is_special(piece)}
    path = files.path(model)
    try:
        return SentencePieceSubwords(numbering, path.read_bytes(), spelt)
    except RuntimeError as error:
        raise AnaphorError("this is not a SentencePiece model", "Get it again", path) from error


def _is_special(piece: str) -> bool:
    return piece in _CONTROLS or bool(_CODE.fullmatch(piece))


def _codes(ids: dict[str, int]) -> Codes:
    found = ((_CODE.fullmatch(token), number) for token, number in ids.items())
    return {match[match.lastindex or 0]: number for match, number in found if match}


def _check_size(files: CheckpointFiles, highest: int, numbering: Numbering) -> None:
    if highest >= numbering.size:
        raise AnaphorError(
            f"the tokenizer has ids up to {highest}, and the model only {numbering.size} subwords",
            "Give the model its own tokenizer",
            files.name,
        )
