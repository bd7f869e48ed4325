"""The causal engine beside a plain loop over transformers' `generate`."""

from __future__ import annotations

from itertools import islice

from anaphor.bench.text import Text
from anaphor.bench.turns import Side, processor, speed_ratio, take_turns
from anaphor.core.formats import Record
from anaphor.corpus.stored import read_documents

_DOCUMENTS, _SENTENCES, _CONTEXT = 12, 3, 2


def benchmark_llm(text: Text, model: str, repeats: int, threads: int, device: str) -> Record:
    """The text is the first documents that have just `_SENTENCES` sentences."""
    whole = (each.src for each in read_documents(text.documents()) if len(each.src) == _SENTENCES)
    job: Record = {
        "src": text.lang("src"),
        "tgt": text.lang("tgt"),
        "context": _CONTEXT,
        "device": device,
    }
    job |= {"model": model, "documents": [*islice(whole, _DOCUMENTS)]}
    sides = {"ours": Side("llm:Ours", job), "peer": Side("llm:PlainLoop", job)}
    ours, peer = take_turns(sides, repeats, threads).values()
    pairs = [*zip(ours.about.pop("lines"), peer.about.pop("lines"), strict=True)]
    return {
        **speed_ratio("ratio", ours, peer),
        "sentences": len(pairs),
        "equal_sentences": sum(a == b for a, b in pairs),
        "model": model,
        "threads": threads,
        "processor": processor(),
        "ours": ours.report("sentences_per_second"),
        "peer": peer.report("sentences_per_second"),
    }
