"""Table 5 of Vu et al.: translations side by side, chosen by a rule and never by eye."""

from collections.abc import Iterator, Sequence

import numpy as np

from anaphor.core.lines import read_lines
from anaphor.corpus.stored import read_documents
from anaphor.data.arrays import Arrays, Integers, read_arrays
from anaphor.evaluation.chrf import chrf_from_counts, count_chrf
from anaphor.evaluation.metric import Segments
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.provenance import corpus_record, decoding_notes, origin_notes, shown_seed_notes
from anaphor.report.table import Cell, Table
from anaphor.systems.registry import SYSTEMS

_BASELINE, _PROPOSED = "base-doc", "trans-coref-rr"
_SYSTEMS = (_BASELINE, "g-transformer", "trans-c-embedding", _PROPOSED)
_RULE = (
    "Of the test sentences that share a cluster with an earlier sentence of their window: the one "
    "where Trans+COREF+RR gains most over Base Doc in sentence chrF, and the one where it loses "
    "most. Ties go to the earlier. These are the extremes, not typical output."
)


def linked_windows(mentions: Arrays) -> Integers:
    """Return the windows in which a cluster joins the translated sentence to an earlier one."""
    window = np.repeat(np.arange(len(mentions["counts"])), mentions["counts"])
    back, cluster = mentions["spans"][:, 0], mentions["spans"][:, 3]
    clusters = cluster.max(initial=0) + 1
    keys = window * clusters + cluster
    return np.unique(np.intersect1d(keys[back == 0], keys[back > 0]) // clusters)


def choose_examples(
    proposed: Sequence[str], baseline: Sequence[str], references: Sequence[str], among: Integers
) -> dict[str, int | None]:
    """Return the sentence with the largest gain and that with the largest loss, if there is one."""
    ours, theirs = (
        chrf_from_counts(count_chrf(Segments(hypotheses, references, "")).counts)[among]
        for hypotheses in (proposed, baseline)
    )
    margins = {"gain": ours - theirs, "loss": theirs - ours}
    return {
        kind: int(among[margin.argmax()]) if (margin > 0).any() else None
        for kind, margin in margins.items()
    }


def _why_not(plan: Plan, corpus: str) -> str | None:
    return plan.why_no.run(corpus, _BASELINE) or plan.why_no.run(corpus, _PROPOSED)


def _runs(plan: Plan, corpus: str) -> list[Run]:
    possible = (system for system in _SYSTEMS if not plan.why_no.run(corpus, system))
    return [plan.seeds.shown(plan.runs.named(corpus, system)) for system in possible]


def _translations(plan: Plan, corpus: str) -> dict[str, str]:
    return {run.system: plan.paths.translations(corpus, run.name) for run in _runs(plan, corpus)}


def _needs(plan: Plan) -> list[str]:
    return [
        path
        for corpus in plan.target_corpora()
        if not _why_not(plan, corpus)
        for path in (
            plan.paths.documents(corpus, "test"),
            plan.mentions(corpus, "test"),
            *_translations(plan, corpus).values(),
        )
    ]


def _examples(plan: Plan, corpus: str) -> Iterator[Cell]:
    def cell(kind: str, place: str, system: str, row: str, text: str, why: str | None) -> Cell:
        record = corpus_record(
            plan, corpus, why, example=kind, sentence=place, system=system, value=text
        )
        section = ", ".join(filter(None, [corpus, kind and f"largest {kind}", place]))
        return Cell(
            row, "Text", f"{NOT_AVAILABLE}: {why}" if why else text, record, section=section
        )

    if reason := _why_not(plan, corpus):
        yield cell("", "", "", "Example", "", reason)
        return
    documents = read_documents(plan.paths.documents(corpus, "test"))
    places = [(document, number) for document in documents for number in document.scored]
    outputs = {name: [*read_lines(path)] for name, path in _translations(plan, corpus).items()}
    references = [document.tgt[number] for document, number in places]
    among = linked_windows(read_arrays(plan.mentions(corpus, "test")))
    examples = choose_examples(outputs[_PROPOSED], outputs[_BASELINE], references, among)
    for kind, chosen in examples.items():
        if chosen is None:
            yield cell(kind, "", "", "Example", "", f"no such sentence shows a {kind}")
            continue
        document, number = places[chosen]
        before = slice(max(0, number - plan.settings(corpus).window.back), number)
        place = f"{document.id}:{number + 1}"
        # A pronoun may point to the next sentence, though no system of this table reads it.
        given = {
            ("source-context", "Source context"): document.src[before],
            ("source", "Source"): [document.src[number]],
            ("reference-context", "Reference context"): document.tgt[before],
            ("reference", "Reference"): [document.tgt[number]],
            ("source-next", "Next source sentence"): document.src[number + 1 : number + 2],
        }
        for (name, row), sentences in given.items():
            yield cell(kind, place, name, row, " ".join(sentences), None)
        for system in _SYSTEMS:
            text = outputs[system][chosen] if system in outputs else ""
            why = plan.why_no.run(corpus, system)
            yield cell(kind, place, system, SYSTEMS[system].label, text, why)


def _build(plan: Plan) -> Table:
    corpora = plan.target_corpora()
    cells = [cell for corpus in corpora for cell in _examples(plan, corpus)]
    notes = [*origin_notes(plan, corpora), _RULE, *shown_seed_notes(plan, corpora)]
    notes += decoding_notes(plan, (run for corpus in corpora for run in _runs(plan, corpus)))
    return Table("Table 5: Examples of translations", "", cells, notes, prose=True)


TABLE5 = Target(_needs, _build)
