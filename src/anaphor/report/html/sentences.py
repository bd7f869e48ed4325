"""The test sentences that the page lets one browse, with each system's translation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, repeat
from typing import Any

from anaphor.annotators.windows import read_shards
from anaphor.core.documents import Clusters, Sentence
from anaphor.core.lines import read_lines
from anaphor.corpus.stored import read_documents
from anaphor.experiment.run import Run
from anaphor.planning.plan import Plan
from anaphor.report.html.privacy import without_paths
from anaphor.text.tokenized import read_tokens

MOST_SENTENCES = 1000  # of all corpora together
MOST_CHARACTERS = 600  # of one sentence

Piece = tuple[str, int]  # text, and the number of its cluster or 0


def sentence_files(plan: Plan) -> list[str]:
    return [
        path
        for corpus in plan.for_target("table3").target_corpora()
        for path in (
            plan.paths.documents(corpus, "test"),
            plan.paths.tokens(corpus, "test", "src"),
            *_cluster_files(plan, corpus),
            *(plan.paths.translations(corpus, run.name) for run in _runs(plan, corpus)),
        )
    ]


def sentence_samples(plan: Plan) -> list[dict[str, Any]]:
    """Return the start of the test set of each of Table 3's corpora."""
    corpora = plan.for_target("table3").target_corpora()
    return [_sample(plan, corpus, MOST_SENTENCES // len(corpora)) for corpus in corpora]


def colour_clusters(sentences: Sequence[Sentence], clusters: Clusters) -> list[list[Piece]]:
    """Cut each sentence of a window into pieces. Where mentions nest, the inner one shows."""
    places = [(number, *span) for number, each in enumerate(sentences) for span in each.offsets]
    owners = [[0] * len(each.text) for each in sentences]
    mentions = [(*span, number) for number, cluster in enumerate(clusters, 1) for span in cluster]
    for start, end, cluster in sorted(mentions, key=lambda mention: mention[0] - mention[1]):
        for sentence, tokens in groupby(places[start:end], key=lambda place: place[0]):
            _, starts, ends = zip(*tokens, strict=True)
            owners[sentence][starts[0] : ends[-1]] = [cluster] * (ends[-1] - starts[0])
    return [_pieces(each.text, own) for each, own in zip(sentences, owners, strict=True)]


def _pieces(text: str, owners: Sequence[int]) -> list[Piece]:
    characters = zip(_clipped(text), [*owners[:MOST_CHARACTERS], 0], strict=False)
    return [
        ("".join(character for character, _ in run), owner)
        for owner, run in groupby(characters, key=lambda each: each[1])
    ]


def _clipped(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}…"


def _runs(plan: Plan, corpus: str) -> list[Run]:
    possible = (run for run in plan.runs.listed(corpus) if not plan.why_no.run(corpus, run.system))
    return list(dict.fromkeys(map(plan.seeds.shown, possible)))


def _cluster_files(plan: Plan, corpus: str) -> list[str]:
    window = plan.settings(corpus).window
    return [] if plan.why_no.clusters(corpus) else plan.cluster_shards(corpus, "test", window)


def _sample(plan: Plan, corpus: str, size: int) -> dict[str, Any]:
    runs = _runs(plan, corpus)
    outputs = [[*islice(read_lines(plan.paths.translations(corpus, r.name)), size)] for r in runs]
    rows = [
        {**row, "number": number + 1, "outputs": [_clipped(lines[number]) for lines in outputs]}
        for number, row in enumerate(islice(_rows(plan, corpus), size))
    ]
    documents = read_documents(plan.paths.documents(corpus, "test"))
    return {
        "corpus": corpus,
        **{side: plan.lang(corpus, side).replace("_", "-") for side in ("src", "tgt")},
        "systems": [run.label for run in runs],
        "total": sum(len(document.scored) for document in documents),
        "rows": rows,
    }


def _rows(plan: Plan, corpus: str) -> Iterator[dict[str, Any]]:
    def joined(sentences: Sequence[list[Piece]]) -> list[Piece]:
        return [piece for pieces in sentences for piece in [(" ", 0), *pieces]][1:]

    paths, shards = plan.paths, _cluster_files(plan, corpus)
    for document, source, clusters in zip(
        read_documents(paths.documents(corpus, "test")),
        read_tokens(paths.tokens(corpus, "test", "src")),
        read_shards(shards) if shards else repeat([]),
        strict=bool(shards),
    ):
        windows = source.windows(plan.settings(corpus).window)
        for own, (start, end), found in zip(
            source.scored, windows, clusters or [[]] * len(windows), strict=True
        ):
            pieces = colour_clusters(source.sentences[start:end], found)
            yield {
                "document": _clipped(without_paths(document.id)),
                "before": joined(pieces[: own - start]),
                "source": pieces[own - start],
                "after": joined(pieces[own - start + 1 :]),
                "reference": _clipped(document.tgt[own]),
            }
