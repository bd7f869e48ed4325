"""Whether an engine uses its context, and whether that helps."""

from __future__ import annotations

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anaphor.analysis.compare import Comparison
from anaphor.analysis.translator import gather_scores, translate_blind
from anaphor.analysis.verdict import FEWEST_DOCUMENTS, LEVEL
from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.data.arrays import Integers
from anaphor.engines.engine import Engine, windows
from anaphor.evaluation import CXMI, METRICS
from anaphor.evaluation.context_sample import choose_donors, count_cxmi
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output

TRUE, NONE, SWAPPED = "true", "none", "swapped"

_SEED = 0

log = logging.getLogger(__name__)


def sample_documents(documents: Sequence[Document], limit: int | None) -> list[Document]:
    """Return the starts of random documents, with `limit` sentences in all. Long ones are cut
    short enough to leave several to test by."""
    if limit is None or limit >= sum(len(each.scored) for each in documents):
        return list(documents)
    order = random.Random(_SEED).sample(range(len(documents)), len(documents))
    share = max(min(4, limit // 2), limit // (2 * FEWEST_DOCUMENTS), 1)
    sizes = dict.fromkeys(order, 0)
    while limit:
        for place in order:
            more = min(share, limit, len(documents[place].scored) - sizes[place])
            sizes[place], limit = sizes[place] + more, limit - more
    return [
        replace(each, lookahead=len(each.src) - each.context - sizes[place])
        for place, each in enumerate(documents)
        if sizes[place]
    ]


def conditions_of(
    documents: Sequence[Document], reach: tuple[int, int], chosen: Integers
) -> dict[str, list[Document]]:
    """Return the windows of the `chosen` scored sentences, so that only their context differs.
    A text of one document has none to swap in."""
    true = [*windows(documents, *reach)]
    own = [true[number] for number in chosen]
    conditions = {TRUE: own, NONE: [*windows(own, 0)]}
    owners = np.arange(len(documents)).repeat([len(each.scored) for each in documents])
    back, ahead = np.array([(each.context, each.lookahead) for each in true]).T
    if (donors := choose_donors(owners, back, ahead, chosen)) is not None:
        conditions[SWAPPED] = [*map(_in_context_of, own, (true[each] for each in donors))]
    return conditions


def _in_context_of(own: Document, donor: Document) -> Document:
    (lent,) = windows([donor], own.context, own.lookahead)
    src, tgt = [*lent.src], [*lent.tgt]
    src[lent.context], tgt[lent.context] = own.src[own.context], own.tgt[own.context]
    speakers = [*lent.speakers] if own.speakers else []
    if speakers:
        speakers[lent.context] = own.speakers[own.context]
    return replace(lent, src=src, tgt=tgt, speakers=speakers)


def cxmi_of(engine: Engine, conditions: dict[str, list[Document]]) -> dict[str, Counted]:
    try:
        means = {n: gather_scores(engine.mean_log_probs, e) for n, e in conditions.items()}
    except AnaphorError as error:
        return dict.fromkeys(conditions, Counted.absent(error.cause))
    return {name: count_cxmi(each, means[NONE]) for name, each in means.items()}


@dataclass(frozen=True)
class Probe:
    """`comparison` has the three outputs, tested against the one without context."""

    comparison: Comparison

    @classmethod
    def run(cls, engine: Engine, documents: Sequence[Document], src: str, tgt: str) -> Probe:
        documents = [each for each in documents if each.scored]
        everything = np.arange(sum(len(each.scored) for each in documents))
        conditions = conditions_of(documents, engine.reach, everything)
        if SWAPPED not in conditions:
            cure = "Give several, with a blank line between them"
            raise AnaphorError("one document leaves no other context to swap in", cure)
        if all(len(each.src) == 1 for each in conditions[TRUE]):
            cure = "Give documents of several sentences, and --context 1 or more"
            raise AnaphorError("no sentence has any context", cure)
        outputs = {}
        for name, own in conditions.items():
            log.info("translating %s sentences; context: %s", f"{len(own):,}", name)
            outputs[name] = Output(translate_blind(engine, own))
        segments = replace(Segments.of(documents, (), tgt), src_lang=src)
        comparison = Comparison(segments, documents, outputs, {TRUE: NONE, SWAPPED: NONE})
        comparison.measure()
        comparison.add(CXMI, cxmi_of(engine, conditions))
        return cls(comparison)

    def verdict(self) -> str:
        lines = {name: each.lines for name, each in self.comparison.outputs.items()}
        changed = np.mean(
            np.not_equal(np.array(lines[TRUE], object), np.array(lines[SWAPPED], object))
        )
        if self.comparison.unranked:
            return "An output has collapsed, so there is no verdict."
        if lines[TRUE] == lines[NONE] == lines[SWAPPED]:
            return "The system does not use its context: no translation changes with it."
        uses = (
            f"The system uses its context, since another document's changes {changed:.0%} of its "
            "translations"
            if changed
            else "The system reacts to having a context, but not to what it says"
        )
        return f"{uses}, and {self._effect()}."

    def _effect(self) -> str:
        """One metric decides, since among a dozen some would be significant by chance."""
        rows = self.comparison.verdicts["chrf"]
        true, none, swapped = (rows[name].value or 0 for name in (TRUE, NONE, SWAPPED))
        label = METRICS["chrf"].label
        figures = f"{label} {true:.2f} with it, {none:.2f} without, {swapped:.2f} with another's"
        if not rows[TRUE].change:
            return f"this text does not show whether that helps ({figures})"
        if rows[TRUE].change == "worse":
            return f"that harms it ({figures})"
        gain = self.comparison.difference("chrf", TRUE, SWAPPED)
        if gain and gain.p_value < LEVEL and true > swapped:
            return f"that helps ({figures})"
        return f"context helps, but the true one no more surely than another ({figures})"
