"""Published outputs and scores, as a comparison takes them."""

import json

import pandas

from anaphor import Document, read_corpus
from anaphor.core.lines import read_lines


def chat(shared_data):
    """WMT24's chat turns into German: their table, their documents and each system's lines."""
    turns = pandas.read_csv(shared_data / "wmt24-chat/all_submissions/en-de-scores.csv.gz")
    turns = turns[turns.target_language == "de"].fillna("")
    chats = turns.groupby("doc_id", sort=False)
    documents = [Document(name, [*own.source], [*own.reference]) for name, own in chats]
    turns = pandas.concat(own for _, own in chats)
    systems = [e for e in turns if e.startswith("submission_") and "-comet" not in e]
    return turns, documents, {name: [*turns[name]] for name in systems}


def llm_corpus(shared_data):
    return read_corpus(
        shared_data / "llm-wmt24/en-de/source-reference.jsonl.gz", src="en", tgt="de"
    )


def json_lines(path):
    return [json.loads(line) for line in read_lines(path) if line.strip()]
