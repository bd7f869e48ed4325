from pathlib import Path

from anaphor.core.digests import file_digest
from anaphor.core.receipts import RECEIPT
from anaphor.corpus.stored import read_documents
from anaphor.model.weights import WEIGHTS, load_tensors, weights_digest

STORED = Path(__file__).parent


def test_a_receipt_opens():
    assert RECEIPT.read(STORED / "set9/receipt.json").keys() == {"settings", "inputs", "outputs"}


def test_documents_keep_their_speakers():
    (document,) = read_documents(STORED / "set9/documents.jsonl")
    assert document.speakers == ["agent", "customer"]


def test_weights_open_with_their_checksum():
    assert load_tensors(STORED / "set9/weights.safetensors", WEIGHTS)[0]["w"].tolist() == [
        0,
        1,
        2,
        3,
    ]


def test_older_weights_keep_the_digest_that_checkpoints_know_them_by():
    path = STORED / "set2/model/weights.safetensors"
    assert weights_digest(load_tensors(path, WEIGHTS)[0]) == file_digest(path)
