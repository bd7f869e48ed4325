"""Word alignments: made by eflomal (Östling and Tiedemann 2016), or read in Moses' notation."""

import logging
import re
from collections.abc import Sequence
from io import StringIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.evaluation.words import Words

log = logging.getLogger(__name__)

Links = set[tuple[int, int]]  # (source word, target word)
Pair = tuple[str, str]  # words between single spaces

MOST_WORDS = 1023  # eflomal's limit
_SWEEPS = (2, 2, 6)  # of its three models; with priors, few are needed
_LINK = re.compile(r"(\d{1,6})-(\d{1,6})")


def learn_priors(sources: Sequence[Words], targets: Sequence[Words]) -> list[str]:
    """Return what eflomal learns from a corpus, as the lines of its file of priors."""
    eflomal = _eflomal()
    pairs = _distinct_pairs(sources, targets)
    if not pairs:
        return []
    forward, reverse = _sample(eflomal.Aligner(n_samplers=1), pairs, [])
    priors = StringIO()
    eflomal.write_priors(
        priors, *eflomal.calculate_priors(*zip(*pairs, strict=True), forward, reverse)
    )
    return priors.getvalue().splitlines()


def align(sources: Sequence[Words], targets: Sequence[Words], priors: list[str]) -> list[Links]:
    """Return the links of each sentence pair. eflomal takes no seed, but equal pairs agree."""
    links = {}
    if pairs := _distinct_pairs(sources, targets):
        aligner = _eflomal().Aligner(n_iterations=_SWEEPS)
        links = {
            pair: symmetrise(parse_links(forward), parse_links(reverse))
            for pair, forward, reverse in zip(pairs, *_sample(aligner, pairs, priors), strict=True)
        }
    return [
        links.get((" ".join(source), " ".join(target)), set())
        for source, target in zip(sources, targets, strict=True)
    ]


def symmetrise(forward: Links, reverse: Links) -> Links:
    """Join the two directions by grow-diag-final-and (Koehn et al. 2005)."""
    links = forward & reverse
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in sorted((forward | reverse) - links):
            neighbours = product((i - 1, i, i + 1), (j - 1, j, j + 1))
            if (i not in sources or j not in targets) and not links.isdisjoint(neighbours):
                add(i, j)
    for i, j in [*sorted(forward), *sorted(reverse)]:
        if i not in sources and j not in targets:
            add(i, j)
    return links


def parse_links(line: str) -> Links:
    """Read a line of Moses' notation, such as "0-0 1-2"."""
    links = set()
    for word in line.split():
        if not (link := _LINK.fullmatch(word)):
            raise AnaphorError(
                f"'{word:.30}' is not a link between two words",
                "Write each as 0-2: the source word, then the target word, counted from 0",
            )
        links.add((int(link[1]), int(link[2])))
    return links


def _distinct_pairs(sources: Sequence[Words], targets: Sequence[Words]) -> list[Pair]:
    pairs = [pair for pair in zip(sources, targets, strict=True) if all(pair)]
    short = [pair for pair in pairs if max(map(len, pair)) <= MOST_WORDS]
    if too_long := len(pairs) - len(short):
        log.warning("%d sentence pair(s) of over %d words stay unaligned", too_long, MOST_WORDS)
    return list(dict.fromkeys((" ".join(source), " ".join(target)) for source, target in short))


def _sample(aligner: Any, pairs: Sequence[Pair], priors: list[str]) -> list[list[str]]:
    """Return the lines of links of the forward direction, and those of the reverse one."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("forward", "reverse")]
        aligner.align(*zip(*pairs, strict=True), *map(str, files), priors_input=priors or None)
        return [file.read_text(encoding="ascii").splitlines() for file in files]


def _eflomal() -> ModuleType:
    return require("eflomal", f"{install_extra('apt')}, or run the workflow with `--sdm conda`")
