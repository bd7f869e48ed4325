"""Run by test_allennlp.py in AllenNLP's environment. Prints what the test compares, as JSON.

The archive has the layout of the SpanBERT one, with a tiny encoder and random weights.
"""

import json
import shutil
import sys
from pathlib import Path

import allennlp_models.coref
import spacy
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import archive_model, load_archive
from transformers import BertConfig, BertModel, BertTokenizerFast

from anaphor.annotators.loading import load_annotator
from anaphor.core.documents import Passage

WIDTH = 8
WORDS = ["anna", "paul", "saw", "the", "lamp", "and", "she", "he", "it", "liked", "."]


def save_encoder(folder):
    folder.mkdir()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", "a", "b", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    config = BertConfig(len(vocabulary), WIDTH, 1, num_attention_heads=1, intermediate_size=WIDTH)
    BertModel(config).save_pretrained(folder)


def save_archive(folder, encoder):
    def layer(inputs):
        return {"input_dim": inputs, "num_layers": 1, "hidden_dims": WIDTH, "activations": "relu"}

    pieces = {"type": "pretrained_transformer_mismatched", "model_name": encoder, "max_length": 512}
    reader = {"type": "coref", "token_indexers": {"tokens": pieces}, "max_span_width": 3}
    config = {
        "dataset_reader": {**reader, "max_sentences": 2},
        "validation_dataset_reader": {**reader, "max_sentences": 2},
        "model": {
            "type": "coref",
            "text_field_embedder": {"token_embedders": {"tokens": pieces}},
            "context_layer": {"type": "pass_through", "input_dim": WIDTH},
            "mention_feedforward": layer(4 * WIDTH),
            "antecedent_feedforward": layer(13 * WIDTH),
            "feature_size": WIDTH,
            "max_span_width": 3,
            "spans_per_word": 0.4,
            "max_antecedents": 50,
            "coarse_to_fine": True,
            "inference_order": 2,
        },
    }
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    params = Params.from_file(folder / "config.json")
    instance = DatasetReader.from_params(params["dataset_reader"]).text_to_instance([WORDS])
    vocabulary = Vocabulary.from_instances([instance])
    vocabulary.save_to_files(folder / "vocabulary")
    model = Model.from_params(params["model"], vocab=vocabulary)
    model._antecedent_scorer._module.bias.data.fill_(5.0)  # so that it links something
    torch.save(model.state_dict(), folder / "best.th")
    return str(archive_model(folder))


def save_copy_for_the_hub(model, encoder, folder):
    """The same archive, but as the real one it names its encoder on the hub."""
    shutil.copytree(model, folder, ignore=shutil.ignore_patterns("*.tar.gz"))
    config = folder / "config.json"
    config.write_text(config.read_text().replace(encoder, "test/encoder"))
    archive_model(folder)


def main(scratch):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    save_encoder(scratch / "encoder")
    archive = save_archive(scratch / "model", str(scratch / "encoder"))
    save_copy_for_the_hub(scratch / "model", str(scratch / "encoder"), scratch / "published")
    texts = [
        ["anna saw the lamps .", "she liked it ."],
        ["paul saw the lamp .", "he liked it ."],
        ["paul and anna saw it and liked the lamp .", "he saw anna ."],
        [],
        ["it"],
        ["anna saw it . \u200b"],
        ["anna saw the lamp ."] * 450,
    ]
    passages = [Passage("1", [line.split() for line in text]) for text in texts]

    splitter = spacy.blank("en")
    splitter.add_pipe("sentencizer")
    splitter.to_disk(scratch / "splitter")
    loaded = load_archive(archive)
    predictor = allennlp_models.coref.CorefPredictor(
        loaded.model, loaded.dataset_reader, language=str(scratch / "splitter")
    )
    theirs = [predictor.predict_tokenized(passage.tokens)["clusters"] for passage in passages[:3]]
    ours, cached = (
        load_annotator("allennlp", "en", archive, "cpu", scratch / "cache").annotate(passages)
        for _ in range(2)
    )
    print(json.dumps({"theirs": theirs, "ours": ours, "cached": cached}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
