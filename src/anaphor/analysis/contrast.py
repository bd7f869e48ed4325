"""Any system's accuracy on a suite: by its scores of given translations, or by its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.analysis.sampling import sample_rows
from anaphor.analysis.suite_outputs import read_scores, sampled_lines
from anaphor.analysis.translator import gather_scores, translate_output
from anaphor.analysis.verdict import Judge
from anaphor.core.chunks import gather
from anaphor.core.documents import ContrastiveExample, Document, GenerativeExample
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Record
from anaphor.core.lines import read_lines
from anaphor.core.progress import counted
from anaphor.corpus.suites.contrastive import read_suite
from anaphor.corpus.suites.generative import read_generative_suite
from anaphor.corpus.suites.stored import read_answers
from anaphor.engines.engine import Engine
from anaphor.evaluation.checks import Problem, describe, find_problems, why_spoiled
from anaphor.evaluation.contrastive import PRONOUN_ACCURACY, chance, count_contrastive, examples_by
from anaphor.evaluation.discourse.case import NEITHER, RIGHT, WRONG
from anaphor.evaluation.generative import after_separator, deciding_word, judge
from anaphor.evaluation.metric import Counted
from anaphor.evaluation.outputs import Output
from anaphor.text.identification import require_language

CHUNK_CANDIDATES = 2000  # tokenised, annotated and scored at once

_MOST_WORDS = 30  # with more deciding words than this, they are no pronouns to group by


@dataclass(frozen=True)
class SuiteResult:
    """`summary` is in percent, and `failures` has a record of each example that is not right."""

    summary: Record
    failures: list[Record]


def open_suite(
    paths: Sequence[str | Path], limit: int | None, lang: str | None, *, generative: bool
) -> ContrastiveSuite | GenerativeSuite:
    """Read a suite of any format. With `generative`, a contrastive one judges translations.

    `lang` is the language of translations that do not come from an engine which names its own.
    """
    if examples := read_generative_suite(paths):
        return GenerativeSuite(examples, limit, lang)
    if generative:
        return GenerativeSuite([example.generative for example in read_suite(paths)], limit, lang)
    return ContrastiveSuite(read_suite(paths), limit)


class ContrastiveSuite:
    """A system is right where it scores the true translation above the wrong ones."""

    def __init__(self, examples: Sequence[ContrastiveExample], limit: int | None = None) -> None:
        self._all, self._rows = examples, sample_rows(len(examples), limit)
        self.examples = [examples[row] for row in self._rows]

    def inputs(self) -> Iterator[Record]:
        """Yield what a system elsewhere is to score."""
        for window in self._candidates():
            yield {"id": window.id, "src": window.src, "tgt": window.tgt, "current": window.context}

    def judge_engine(self, engine: Engine) -> SuiteResult:
        """Let an engine score the candidates."""
        check_languages([example.generative for example in self._all], engine.src, engine.tgt)
        return self._result(candidate_scores(engine, self._candidates()))

    def judge_file(self, path: str) -> SuiteResult:
        """Take the scores from a file, which has one for each of the `inputs`."""
        sizes = [len(example.candidates) for example in self._all]
        return self._result(np.array(read_scores(path, sizes, self._rows)))

    def _candidates(self) -> list[Document]:
        return [window for example in self.examples for window in example.documents]

    def _result(self, scores: NDArray[np.float64]) -> SuiteResult:
        examples = self.examples
        sizes = [len(example.candidates) for example in examples]
        correct = [example.correct for example in examples]
        right = count_contrastive(scores, sizes, correct).counts[:, 0]

        def on(rows: Sequence[int]) -> Record:
            return _accuracy(right[rows]) | {"chance": chance([sizes[row] for row in rows])}

        summary = on(range(len(examples)))
        groups = _groups([example.generative for example in examples])
        summary["by"] = {key: on(rows) for key, rows in groups.items()}
        if distances := examples_by([example.distance for example in examples]):
            summary["by_distance"] = {key: on(rows) for key, rows in distances.items()}
        by_example = np.split(scores, np.cumsum(sizes)[:-1])
        failures = [
            {"id": example.id, "src": example.src, "candidates": example.candidates}
            | {"correct": example.correct, "scores": given.tolist()}
            for example, given, is_right in zip(examples, by_example, right, strict=True)
            if not is_right
        ]
        return SuiteResult(summary, failures)


class GenerativeSuite:
    """A system is right where its own translation has the form that the context asks for."""

    def __init__(
        self, examples: Sequence[GenerativeExample], limit: int | None, lang: str | None
    ) -> None:
        self._all, self._rows, self._lang = examples, sample_rows(len(examples), limit), lang
        self.examples = [examples[row] for row in self._rows]

    def inputs(self) -> Iterator[Record]:
        """Yield what a system elsewhere is to translate."""
        for example in self.examples:
            yield {"id": example.id, "src": example.src, "current": example.document.context}

    def judge_engine(self, engine: Engine) -> SuiteResult:
        """Let an engine translate the examples."""
        lang = _known(engine.tgt or self._lang)
        check_languages(self._all, engine.src, lang)
        output = translate_output(engine, [example.document for example in self.examples])
        return self._result(output, lang)

    def judge_file(self, path: str) -> SuiteResult:
        """Take the translations from a file, which has one for each of the `inputs`."""
        lang = _known(self._lang)
        check_languages(self._all, None, lang)
        lines = sampled_lines(path, [*read_lines(path)], [1] * len(self._all), self._rows)
        return self._result(Output(lines), lang)

    def _problems(self, output: Output, lang: str) -> list[Problem]:
        """A line may start with its context's translation, so a long one is no problem."""
        lines = [*map(after_separator, output.lines)]
        sources = [example.src[example.document.context] for example in self.examples]
        references = [example.reference for example in self.examples]
        found = find_problems(lines, sources, references, lang, failed=output.failed)
        return [problem for problem in found if problem.kind not in ("added", "repeated")]

    def _result(self, output: Output, lang: str) -> SuiteResult:
        examples, lines = self.examples, output.lines
        judged = judge(examples, lines, lang, self._all)
        ceiling = judge(examples, [example.reference for example in examples], lang, self._all)
        right = np.array([outcome == RIGHT for outcome, _ in judged])
        outcomes = Counter(outcome for outcome, _ in judged)
        summary = _accuracy(right) | {name: outcomes[name] for name in (RIGHT, WRONG, NEITHER)}
        summary["authors_accuracy"] = 100 * fmean(passes for _, passes in judged)
        summary["reference_accuracy"] = 100 * fmean(outcome == RIGHT for outcome, _ in ceiling)
        summary["by"] = {key: _accuracy(right[rows]) for key, rows in _groups(examples).items()}
        if problems := self._problems(output, lang):
            meaningless = " So its accuracy is meaningless." * bool(why_spoiled(problems))
            summary["note"] = f"The output: {describe(problems)}.{meaningless}"
        failures = [
            {"id": example.id, "src": example.src, "reference": example.reference}
            | {"translation": line, "outcome": outcome}
            for example, line, (outcome, _) in zip(examples, lines, judged, strict=True)
            if outcome != RIGHT
        ]
        return SuiteResult(summary, failures)


def candidate_scores(engine: Engine, candidates: Sequence[Document]) -> NDArray[np.float64]:
    """Return an engine's score of each candidate, a chunk at a time to keep memory flat."""
    chunks = gather(candidates, lambda _: 1, CHUNK_CANDIDATES)
    scores = (score for chunk in chunks for score in gather_scores(engine.score, chunk))
    return np.fromiter(counted(scores, "scoring", len(candidates), "candidates"), np.float64)


def count_stored_suite(scores: NDArray[np.float64], answers: str) -> Counted:
    """Count [right, 1] for each example of an experiment's suite, given its file of answers."""
    return count_contrastive(scores, *read_answers(answers))


def check_languages(suite: Sequence[GenerativeExample], src: str | None, tgt: str | None) -> None:
    """Refuse a suite in other languages, on which a model would get an accuracy all the same."""
    sources = [sentence for example in suite for sentence in example.src]
    require_language(sources, src or "", "the suite's source")
    require_language([example.reference for example in suite], tgt or "", "the suite's target")


def _known(lang: str | None) -> str:
    if not lang:
        raise AnaphorError("the translations' language is not known", "Give it, as in --lang de")
    return lang


def _accuracy(right: NDArray[Any]) -> Record:
    """A suite names no documents, so each example stands alone, as in an experiment's tables."""
    by_example = Judge(PRONOUN_ACCURACY, np.arange(len(right)), units="examples")
    (verdict,) = by_example.verdicts({"system": [Counted.of_values(right).counts]}).values()
    interval = {"low": verdict.low, "high": verdict.high}
    return {"accuracy": verdict.value, "examples": len(right)} | interval


def _groups(examples: Sequence[GenerativeExample]) -> dict[Any, list[int]]:
    """By rule, or else by the word that decides."""
    if any(example.group for example in examples):
        return examples_by([example.group for example in examples])
    by_word = examples_by([deciding_word(example) or None for example in examples])
    return by_word if len(by_word) <= _MOST_WORDS else {}
