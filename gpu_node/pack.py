"""`make gpu-arrays`: preparing the `europarl` experiment's text for a GPU node."""

from __future__ import annotations

import logging
import shutil
from dataclasses import replace
from pathlib import Path

from anaphor.bench.text import Text
from anaphor.core.atomic import atomic_folder
from anaphor.corpus.stored import read_documents
from anaphor.data.arrays import arrays_checksum, read_arrays
from anaphor.text.subwords import Vocabulary
from gpu_node.bundle import BUNDLE, FOLDER, MANIFEST, SUBWORDS, WINDOW, write_part

_BENCH_MERGES = 32_000  # the paper's
_TRAINING_MERGES = 8000  # 209,000 pairs are too few to learn more subwords' embeddings from


def pack(
    bench: Text, folder: Path, merges: tuple[int, int] = (_BENCH_MERGES, _TRAINING_MERGES)
) -> None:
    """Write a `Bundle` to `folder`, with the test set's reference beside it."""
    splits = {
        split: replace(bench, split=split, files=None) for split in ("train", "valid", "test")
    }
    parts = {"bench": (bench, merges[0])} | {name: (e, merges[1]) for name, e in splits.items()}
    with atomic_folder(folder) as scratch:
        checksums = {}
        for name, (text, count) in parts.items():
            sources = {"text": text.arrays(count), "mentions": text.mentions(count, WINDOW)}
            for kind, path in sources.items():
                write_part(scratch, f"{name}.{kind}", read_arrays(path))
                checksums[f"{name}.{kind}"] = arrays_checksum(path)
        shutil.copyfile(splits["train"].subwords(merges[1]), scratch / SUBWORDS)
        references = ("\n".join(each.tgt) for each in read_documents(splits["test"].documents()))
        (scratch / "reference.txt").write_text("\n\n".join(references) + "\n", "utf-8")
        vocabulary = len(Vocabulary.load(bench.subwords(merges[0])).tgt)
        BUNDLE.write(scratch / MANIFEST, {"bench_vocabulary": vocabulary, "checksums": checksums})


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s", level="INFO")
    pack(Text.europarl(), FOLDER)
