"""The start of an experiment's test sets, with their clusters and each system's translation."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from anaphor.analysis.comparison import Comparison
from anaphor.annotators.windows import read_shards
from anaphor.core.documents import Clusters, Sentence
from anaphor.evaluation.discourse.case_metrics import JUDGES
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.declared_changes import compare_runs
from anaphor.report.html.browser import Line, Piece, browser_sample, pieces, plain_lines
from anaphor.text.tokenized import read_tokens

MOST_SENTENCES = 1000  # of all corpora together


def sentence_files(plan: Plan) -> list[str]:
    """Return the files that the translations side by side are read from."""
    return [
        path
        for corpus in _corpora(plan)
        for path in (
            plan.paths.documents(corpus, "test"),
            *_cluster_files(plan, corpus),
            *_translations(plan, corpus).values(),
        )
    ]


def comparisons(plan: Plan) -> dict[str, Comparison]:
    """Judge the cases in the test set of each of Table 3's corpora."""
    return {corpus: _comparison(plan, corpus) for corpus in _corpora(plan)}


def sentence_samples(
    plan: Plan, judged: Mapping[str, Comparison], colours: Mapping[str, str]
) -> list[dict[str, Any]]:
    """Return one for each corpus."""
    samples = []
    for corpus, comparison in judged.items():
        lines = [*islice(plain_lines(comparison.documents), MOST_SENTENCES // len(judged))]
        if _cluster_files(plan, corpus):
            lines = [*map(_in_window, lines, _windows(plan, corpus))]
        names = [document.id for document in comparison.documents if document.scored]
        samples.append(browser_sample(comparison, lines, names, colours, corpus))
    return samples


def mark_clusters(sentences: Sequence[Sentence], clusters: Clusters) -> list[list[Piece]]:
    """Cut each sentence of a window into pieces. Where mentions nest, the inner one shows."""
    places = [(number, *span) for number, text in enumerate(sentences) for span in text.offsets]
    marks: list[list[tuple[int, int, int]]] = [[] for _ in sentences]
    mentions = [(*span, number) for number, cluster in enumerate(clusters, 1) for span in cluster]
    for start, end, cluster in sorted(mentions, key=lambda mention: mention[0] - mention[1]):
        for sentence, tokens in groupby(places[start:end], key=lambda place: place[0]):
            _, starts, ends = zip(*tokens, strict=True)
            marks[sentence].append((starts[0], ends[-1], cluster))
    return [pieces(sentence.text, marks[number]) for number, sentence in enumerate(sentences)]


def _can_show(plan: Plan, *paths: str) -> bool:
    """A page of what has been built asks for no further file."""
    only_built = plan.target and plan.targets[plan.target].only_built
    return not only_built or all(Path(path).exists() for path in paths)


def _corpora(plan: Plan) -> list[str]:
    corpora = plan.for_target("table3").target_corpora()
    return [corpus for corpus in corpora if _can_show(plan, plan.paths.documents(corpus, "test"))]


def _translations(plan: Plan, corpus: str) -> dict[Run, str]:
    possible = (run for run in plan.runs.listed(corpus) if not plan.why_no.run(corpus, run.system))
    paths = {
        run: plan.paths.translations(corpus, run.name) for run in map(plan.seeds.shown, possible)
    }
    return {run: path for run, path in paths.items() if _can_show(plan, path)}


def _cluster_files(plan: Plan, corpus: str) -> list[str]:
    """Return the source's tokens and then their clusters, or nothing."""
    shards = plan.cluster_shards(corpus, "test", plan.settings(corpus).window)
    files = [plan.paths.tokens(corpus, "test", "src"), *shards]
    return files if not plan.why_no.clusters(corpus) and _can_show(plan, *files) else []


def _comparison(plan: Plan, corpus: str) -> Comparison:
    """What context fixed and broke shows against Base Sent, or else against the first system."""
    runs = {run.label: run for run in _translations(plan, corpus)}
    labels = sorted(runs, key=lambda label: runs[label].system != "base-sent")
    baselines = dict.fromkeys(labels[1:], labels[0])
    comparison = compare_runs(plan, corpus, runs, baselines)
    if runs:
        comparison.measure([*JUDGES])
    return comparison


def _windows(plan: Plan, corpus: str) -> Iterator[tuple[list[list[Piece]], int]]:
    """Yield each window's sentences, and the place of its own among them."""
    tokens, *shards = _cluster_files(plan, corpus)
    for source, clusters in zip(read_tokens(tokens), read_shards(shards), strict=True):
        windows = source.windows(plan.settings(corpus).window)
        for scored, (start, end), found in zip(source.scored, windows, clusters, strict=True):
            yield mark_clusters(source.sentences[start:end], found), scored - start


def _in_window(line: Line, window: tuple[list[list[Piece]], int]) -> Line:
    """The next sentence shows even outside the window, since a pronoun may point there."""

    def joined(some: Sequence[list[Piece]]) -> list[Piece]:
        return [piece for sentence in some for piece in [(" ", 0), *sentence]][1:]

    sentences, scored = window
    before, after = joined(sentences[:scored]), joined(sentences[scored + 1 :])
    return Line(before or line.before, sentences[scored], after or line.after)
