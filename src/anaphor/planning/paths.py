"""Where an experiment's files lie. An argument that is left out stays a Snakemake wildcard."""

from __future__ import annotations

from dataclasses import dataclass

from anaphor.core.settings import WindowSettings
from anaphor.experiment.schema import suite_split

TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png", "csv")


@dataclass(frozen=True)
class Paths:
    """`root` is results/EXPERIMENT. Each method returns a file or folder under it."""

    root: str

    def documents(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        """A split as it was read, in one format for all corpora."""
        return self._data(corpus, split, "documents.jsonl")

    def answers(self, corpus: str = "{corpus}", suite: str = "{suite}") -> str:
        """Which of a suite's candidates are right."""
        return self._data(corpus, suite_split(suite), "answers.jsonl")

    def pronouns(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        """Where each English pronoun is resolved."""
        return self._data(corpus, split, "pronouns.jsonl")

    def subsets(self, corpus: str = "{corpus}") -> str:
        """The cataphora suite's sentences, by kind."""
        return self._data(corpus, "cataphora", "subsets.json")

    def overlap(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        """How much of a split also occurs in training."""
        return self._data(corpus, split, "overlap.json")

    def tokens(self, corpus: str = "{corpus}", split: str = "{split}", side: str = "{side}") -> str:
        """One side of a split as words."""
        return self._data(corpus, split, f"{side}.tokens.jsonl")

    def clusters(
        self,
        corpus: str = "{corpus}",
        split: str = "{split}",
        window: WindowSettings | None = None,
        shard: int | str = "{shard}",
    ) -> str:
        """The coreference of each window, as spans of words."""
        return self._data(corpus, split, f"{_reach(window)}/clusters.{shard}.jsonl")

    def subwords(self, corpus: str = "{corpus}") -> str:
        """The vocabulary of both sides."""
        return f"{self.root}/data/{corpus}/subwords.json"

    def text(self, corpus: str = "{corpus}", split: str = "{split}") -> str:
        """A split as arrays of subwords."""
        return self._data(corpus, split, "text")

    def mentions(
        self,
        corpus: str = "{corpus}",
        split: str = "{split}",
        window: WindowSettings | None = None,
        kind: str = "mentions",
    ) -> str:
        """`kind` is "mentions", or "cohesion" for clusters widened to chains of related words."""
        return self._data(corpus, split, f"{_reach(window)}/{kind}")

    def negatives(
        self, corpus: str = "{corpus}", split: str = "{split}", window: WindowSettings | None = None
    ) -> str:
        """References in which a linked pronoun was made wrong."""
        return self._data(corpus, split, f"{_reach(window)}/negatives")

    def cases(self, corpus: str = "{corpus}") -> str:
        """Which subwords of the training set need context."""
        return self._data(corpus, "train", "cases")

    def phrases(self, corpus: str = "{corpus}") -> str:
        """Noun phrases that show their gender."""
        return f"{self.root}/data/{corpus}/phrases"

    def s2e(self) -> str:
        """The annotator that the experiment trains."""
        return f"{self.root}/annotators/s2e"

    def prepared_metric(self, corpus: str = "{corpus}", metric: str = "{metric}") -> str:
        """What a metric has fetched or learned, for all runs on a corpus."""
        return f"{self.root}/metrics/{corpus}/{metric}"

    def imported(self, corpus: str = "{corpus}") -> str:
        """Weights to start from, made of a backbone or a fairseq checkpoint."""
        return f"{self.root}/data/{corpus}/imported.safetensors"

    def weights(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """A finished training's weights."""
        return self._run(corpus, run, "weights.safetensors")

    def curves(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """Training writes this as it goes, so no rule declares it. Depend on the weights."""
        return self._run(corpus, run, "metrics.jsonl")

    def nbest(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        """The N best translations of each sentence."""
        return self._run(corpus, run, f"{split}.nbest.jsonl")

    def pairs(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        """The words that a translator aligns with each mention."""
        return self._run(corpus, run, f"{split}.pairs.jsonl")

    def beta(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """The weight of the coreference score in reranking."""
        return self._run(corpus, run, "beta.json")

    def translations(
        self, corpus: str = "{corpus}", run: str = "{run}", split: str = "test"
    ) -> str:
        """One line of text for each sentence."""
        return self._run(corpus, run, f"{split}.txt")

    def counts(
        self,
        corpus: str = "{corpus}",
        run: str = "{run}",
        metric: str = "{metric}",
        split: str = "test",
    ) -> str:
        """A metric's statistics for each sentence."""
        return self._run(corpus, run, f"{split}.{metric}.counts.jsonl")

    def suite_counts(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        """Which examples of a suite a run got right."""
        return self._run(corpus, run, f"{suite_split(suite)}.counts.jsonl")

    def suite_terms(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        """The translation and coreference scores of a suite's candidates."""
        return self._run(corpus, run, f"{suite_split(suite)}.terms.jsonl")

    def suite_controls(
        self, corpus: str = "{corpus}", run: str = "{run}", suite: str = "{suite}"
    ) -> str:
        """`suite_terms` again, with antecedents swapped between examples."""
        return self._run(corpus, run, f"{suite_split(suite)}.controls.jsonl")

    def resolved(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """How many of the annotator's links a head finds."""
        return self._run(corpus, run, "valid.resolved.jsonl")

    def probed(self, corpus: str = "{corpus}", run: str = "{run}", split: str = "{split}") -> str:
        """What a run does with true, absent and foreign context."""
        return self._run(corpus, run, f"{split}.probe.jsonl")

    def model(self, corpus: str = "{corpus}", run: str = "{run}") -> str:
        """A folder that `--model` takes."""
        return f"{self.root}/models/{corpus}/{run}"

    def table(self, name: str = "{table}") -> dict[str, str]:
        """A table's files, by format."""
        return {suffix: f"{self.root}/tables/{name}.{suffix}" for suffix in TABLE_FORMATS}

    def figure(self, name: str = "{figure}") -> dict[str, str]:
        """A figure's files, by format."""
        return {suffix: f"{self.root}/figures/{name}.{suffix}" for suffix in FIGURE_FORMATS}

    def page(self, name: str = "{page}") -> dict[str, str]:
        """A page's files, by format."""
        return {"html": f"{self.root}/{name}.html"}

    def log(self, job: str) -> str:
        return f"{self.root}/logs/{job}.log"

    def benchmark(self, job: str) -> str:
        return f"{self.root}/benchmarks/{job}.tsv"

    def _data(self, corpus: str, split: str, name: str) -> str:
        return f"{self.root}/data/{corpus}/{split}/{name}"

    def _run(self, corpus: str, run: str, name: str) -> str:
        return f"{self.root}/runs/{corpus}/{run}/{name}"


def _reach(window: WindowSettings | None) -> str:
    return f"back{window.back}-ahead{window.ahead}" if window else "back{back}-ahead{ahead}"
