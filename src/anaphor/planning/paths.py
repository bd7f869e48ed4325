"""Where an experiment's files lie. An argument that is left out stays a Snakemake wildcard."""

import re

from anaphor.core.settings import WindowSettings
from anaphor.experiment.schema import suite_split

_WILDCARD = re.compile(r"\{(\w+)\}")


class Pattern:
    """A path with wildcards. Call it with their values, in the order of the path or by name."""

    def __init__(self, *parts: str) -> None:
        self._path = "/".join(parts)

    def __call__(self, *values: str, **named: str) -> str:
        named.update(zip(_WILDCARD.findall(self._path), values, strict=False))
        return _WILDCARD.sub(lambda found: named.get(found[1], found[0]), self._path)


class Paths:
    """`root` is results/EXPERIMENT. Each pattern and method gives a file or folder under it."""

    def __init__(self, root: str) -> None:
        self.root, suite = root, suite_split()
        corpus, run = root + "/data/{corpus}", root + "/runs/{corpus}/{run}"

        # Of a corpus.
        self.documents = Pattern(corpus, "{split}/documents.jsonl")  # as read, in our format
        self.tokens = Pattern(corpus, "{split}/{side}.tokens.jsonl")  # as words
        self.text = Pattern(corpus, "{split}/text")  # as arrays of subwords
        self.subwords = Pattern(corpus, "subwords.json")  # the vocabulary of both sides
        self.overlap = Pattern(corpus, "{split}/overlap.json")  # with the training set
        self.answers = Pattern(corpus, suite, "answers.jsonl")  # which candidates are right
        self.pronouns = Pattern(corpus, "{split}/pronouns.jsonl")  # where each is resolved
        self.subsets = Pattern(corpus, "cataphora/subsets.json")  # that suite's sentences, by kind
        self.cases = Pattern(corpus, "train/cases")  # which subwords need context
        self.phrases = Pattern(corpus, "phrases")  # noun phrases that show their gender
        self.imported = Pattern(corpus, "imported.safetensors")  # of a backbone, or of fairseq

        # Of a run. Training writes its `curves` as it goes and no rule declares them, so what
        # reads them depends on the `weights`.
        self.weights = Pattern(run, "weights.safetensors")
        self.curves = Pattern(run, "metrics.jsonl")
        self.nbest = Pattern(run, "{split}.nbest.jsonl")
        self.pairs = Pattern(run, "{split}.pairs.jsonl")  # the words aligned with each mention
        self.beta = Pattern(run, "beta.json")  # the weight of the coreference score in reranking
        self.counts = Pattern(run, "{split}.{metric}.counts.jsonl")  # statistics by sentence
        self.suite_counts = Pattern(run, f"{suite}.counts.jsonl")  # which examples it got right
        self.suite_terms = Pattern(run, f"{suite}.terms.jsonl")  # the scores of each candidate
        self.suite_controls = Pattern(run, f"{suite}.controls.jsonl")  # with antecedents swapped
        self.resolved = Pattern(run, "valid.resolved.jsonl")  # the links that its head finds
        self.probed = Pattern(run, "{split}.probe.jsonl")  # with true, absent and foreign context
        self.model = Pattern(root, "models/{corpus}/{run}")  # a folder that `--model` takes

        self.s2e = Pattern(root, "annotators/s2e")  # the annotator that the experiment trains
        self.prepared_metric = Pattern(root, "metrics/{corpus}/{metric}")  # fetched or learned
        self.log = Pattern(root, "logs/{job}.log")
        self.benchmark = Pattern(root, "benchmarks/{job}.tsv")

    def in_windows(
        self,
        name: str,
        corpus: str = "{corpus}",
        split: str = "{split}",
        window: WindowSettings | None = None,
    ) -> str:
        """What is made for a split in windows of one reach. `name` is one of these:

        clusters.SHARD.jsonl  the coreference of each window, as spans of words
        mentions              the same as spans of subwords
        cohesion              those, widened to chains of related words
        negatives             references in which a linked pronoun was made wrong
        """
        reach = f"back{window.back}-ahead{window.ahead}" if window else "back{back}-ahead{ahead}"
        return f"{self.root}/data/{corpus}/{split}/{reach}/{name}"

    def translations(
        self, corpus: str = "{corpus}", run: str = "{run}", split: str = "test"
    ) -> str:
        """One line of text for each sentence."""
        return f"{self.root}/runs/{corpus}/{run}/{split}.txt"

    def table(self, name: str = "{table}") -> dict[str, str]:
        """A table's files, by format."""
        return {suffix: f"{self.root}/tables/{name}.{suffix}" for suffix in ("csv", "md", "tex")}

    def figure(self, name: str = "{figure}") -> dict[str, str]:
        """A figure's files, by format."""
        return {suffix: f"{self.root}/figures/{name}.{suffix}" for suffix in ("pdf", "png", "csv")}

    def page(self, name: str = "{page}") -> dict[str, str]:
        """A page's files, by format."""
        return {"html": f"{self.root}/{name}.html"}
