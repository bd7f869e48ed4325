"""A tiny encoder, and synthetic CoNLL documents in its vocabulary."""

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from anaphor.annotators.s2e.settings import S2ESettings

transformers = pytest.importorskip("transformers")

WOMEN, MEN = ["Ann", "Beth", "Annie"], ["Carl", "old Dan", "Carlie"]
VERBS = ["met", "saw", "left"]
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "Ann", "Beth", "Carl", "Dan", "##ie", "old"]
VOCABULARY += [*VERBS, "she", "he", "her", "him", "then", "."]


def story(chance):
    """A synthetic document in which a woman and a man are named, then called by pronouns."""
    sentences = [[(chance.choice(WOMEN), 1), (chance.choice(VERBS), 0), (chance.choice(MEN), 2)]]
    if chance.random() < 0.5:
        sentences[0].reverse()
    for _ in range(chance.randint(1, 3)):
        subject, other = chance.choice([(("she", 1), ("him", 2)), (("he", 2), ("her", 1))])
        sentences.append([("then", 0), subject, (chance.choice(VERBS), 0), other])
    lines = ["#begin document"]
    for sentence in sentences:
        for phrase, entity in [*sentence, (".", 0)]:
            words = phrase.split()
            cells = [f"({entity})"] if len(words) == 1 else [f"({entity}", f"{entity})"]
            lines += [f"{w}\t{c if entity else '-'}" for w, c in zip(words, cells, strict=True)]
    return "\n".join(lines) + "\n"


def save_tiny_encoder(folder, config):
    ids = {token: index for index, token in enumerate(VOCABULARY)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]", sep_token="[SEP]"
    ).save_pretrained(folder)
    config.update({"vocab_size": len(ids), "max_position_embeddings": 66, "pad_token_id": 0})
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return S2ESettings(
        encoder=str(folder), encoder_layers=1, learning_rate=5e-3, width=32, dropout=0, max_span=3
    )
