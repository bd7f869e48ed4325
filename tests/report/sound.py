"""The files that a table's warnings read, for tests that make up only its scores."""

from functools import partial
from pathlib import Path

import numpy as np

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.corpus.overlap import Overlap
from anaphor.corpus.stored import write_documents
from anaphor.evaluation.metric import Counted
from anaphor.planning.plan import Target
from anaphor.planning.targets import build_target, target_needs
from anaphor.report.targets import TARGETS

SENTENCES = [f"Satz {number:02}" for number in range(40)]


TABLES = [name for name in TARGETS if "table" in name]
FIGURES = [name for name in TARGETS if "figure" in name]


def find_target(name):
    return Target(partial(target_needs, name=name), partial(build_target, name=name))


def build_sound(target, plan):
    """Build a target. Whatever of these files a test has not written gives nothing to warn of."""
    for path in target.needs(plan):
        if Path(path).exists():
            continue
        if path.endswith("documents.jsonl"):
            write_documents(path, [Document(line, [line], [line]) for line in SENTENCES])
        elif path.endswith(".txt"):
            write_text(path, "\n".join(SENTENCES))
        elif path.endswith("resolved.jsonl"):
            Counted(np.array([[8, 10, 10]]), "").save(path)
        elif path.endswith("overlap.json"):
            Overlap(len(SENTENCES), 0, 0).save(path)
    return target.build(plan)
