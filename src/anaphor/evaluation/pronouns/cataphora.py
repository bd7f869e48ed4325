"""The cataphora suite: sentences with a pronoun whose postcedent is in the next (Wong et al.).

A pronoun that also has an antecedent, however far back, is no cataphor and stays out.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from anaphor.core.atomic import write_text
from anaphor.core.documents import Document
from anaphor.core.formats import Format
from anaphor.core.lines import json_line
from anaphor.corpus.stored import read_documents, write_documents
from anaphor.corpus.synthetic.documents import GoldDocument, generate_gold
from anaphor.evaluation.pronouns.resolution import Pronoun, read_pronouns, resolve_pronouns
from anaphor.text.tokenized import read_tokens

SUBSETS = Format("cataphora-subsets", 1)
PARTS_OF_SPEECH = ("DET", "PROPN", "NOUN")

log = logging.getLogger(__name__)

_SPACY_MODEL = "en_core_web_sm"
_LEAST_REACH = 2
_FEWEST_EXAMPLES = 100
_POSSESSIVES = ("my", "your", "his", "her", "its", "our", "their")
_NOUNS = ("NOUN", "PROPN")
_WITHIN_A_NOUN_PHRASE = (*_NOUNS, "ADJ", "NUM", "PART")
# Later jobs cannot encode or translate a split of no sentence.
_STAND_IN = Document("no-example", ["."], ["."])

Tagger = Callable[[Sequence[str]], Sequence[str]]


@dataclass(frozen=True)
class Example:
    """`document` is scored on the pronouns' sentence alone."""

    document: Document
    pronouns: Sequence[Pronoun]
    subsets: Sequence[str]


@dataclass(frozen=True)
class Suite:
    """`clusters` and `tags` name where these came from. `tags` is empty if there were none."""

    examples: Sequence[Example]
    clusters: str
    tags: str

    def save(self, documents: str, subsets: str, export: str) -> None:
        """Write the split that is translated, its subsets, and a file for other toolkits."""
        write_documents(documents, [example.document for example in self.examples] or [_STAND_IN])
        numbers = {
            name: [
                number for number, example in enumerate(self.examples) if name in example.subsets
            ]
            for name in PARTS_OF_SPEECH
        }
        origin = {"clusters": self.clusters, "tags": self.tags}
        SUBSETS.write(subsets, {"examples": len(self.examples), **origin, "subsets": numbers})
        records = (
            {
                "id": example.document.id,
                "src": example.document.src,
                "tgt": example.document.tgt,
                "current": example.document.context,
                "pronouns": [pronoun.word for pronoun in example.pronouns],
                "postcedents": [" ".join(pronoun.referent) for pronoun in example.pronouns],
                "subsets": example.subsets,
                **origin,
            }
            for example in self.examples
        )
        write_text(export, "".join(f"{json_line(record)}\n" for record in records))


def annotated_suite(
    documents: str, tokens: str, pronouns: str, annotator: str, reach: int
) -> Suite:
    """Make the suite of a split from its English tokens and the pronouns found in them."""
    tagger, tagger_name = _load_tagger()
    cataphors = _by_sentence(read_pronouns(pronouns))
    examples, earlier = [], 0
    for document, english in zip(read_documents(documents), read_tokens(tokens), strict=True):
        for place in document.scored:
            if found := cataphors.get(earlier):
                tags = tagger(english.sentences[place + 1].tokens)
                examples.append(_example(document, place, found, tags, reach))
            earlier += 1
    return Suite(examples, f"the clusters of the '{annotator}' annotator", tagger_name)


def generated_suite(src: str, tgt: str, count: int, seed: int, reach: int) -> Suite:
    """Make the suite of a synthetic corpus's held-out documents."""
    documents = generate_gold(tgt, "held_out", count, seed, src)
    examples = [example for gold in documents for example in _gold_examples(gold, reach)]
    return Suite(examples, "the generator's own clusters", "the generator's own tags")


def subsets_of(postcedent: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Sort a postcedent by its first word and its head. `tags` are Universal Dependencies'."""
    head = None
    for tag in tags:
        if tag in _NOUNS:
            head = tag
        elif head and tag not in _WITHIN_A_NOUN_PHRASE:
            break
    belongs = {
        "DET": tags[0] == "DET" or postcedent[0].lower() in _POSSESSIVES,
        "PROPN": head == "PROPN",
        "NOUN": head is not None,
    }
    return [name for name in PARTS_OF_SPEECH if belongs[name]]


def _gold_examples(gold: GoldDocument, reach: int) -> Iterator[Example]:
    sentences = gold.passage.sentences
    pronouns = resolve_pronouns(gold.passage, gold.clusters, gold.document.scored)
    for place, cataphors in _by_sentence(pronouns).items():
        next_start = sum(map(len, sentences[: place + 1]))
        yield _example(gold.document, place, cataphors, gold.tags[next_start:], reach)


def _by_sentence(pronouns: Iterable[Pronoun]) -> dict[int, list[Pronoun]]:
    """Group the cataphors that the next sentence resolves."""
    groups = defaultdict(list)
    for pronoun in pronouns:
        if pronoun.is_cataphor and pronoun.distance == 1:
            groups[pronoun.sentence].append(pronoun)
    return groups


def _example(
    document: Document, place: int, pronouns: Sequence[Pronoun], tags: Sequence[str], reach: int
) -> Example:
    """Cut out sentence `place`. `tags` start with the sentence after it."""
    reach = max(reach, _LEAST_REACH)
    start, end = max(place - reach, 0), min(place + reach + 1, len(document.src))
    excerpt = Document(
        f"{document.id}/{place + 1}",
        document.src[start:end],
        document.tgt[start:end],
        context=place - start,
        lookahead=end - place - 1,
    )
    subsets = {
        name
        for pronoun in (pronouns if tags else ())
        for name in subsets_of(
            pronoun.referent, tags[pronoun.referent_start :][: len(pronoun.referent)]
        )
    }
    return Example(excerpt, pronouns, sorted(subsets))


def _load_tagger() -> tuple[Tagger, str]:
    """Return it with its name. Without spaCy's model, it gives no tags."""
    import spacy

    try:
        model = spacy.load(_SPACY_MODEL, exclude=["lemmatizer", "ner"])
    except OSError:
        log.warning(
            "spaCy's model %s is not installed, so the cataphora suite gets no subsets. Install it "
            "and run again with `--forcerun cataphora_suite`",
            _SPACY_MODEL,
        )
        return lambda _: (), ""

    def tag(tokens: Sequence[str]) -> list[str]:
        return [token.pos_ for token in model(spacy.tokens.Doc(model.vocab, list(tokens)))]

    return tag, f"the tags of spaCy's {_SPACY_MODEL} {model.meta['version']}"


def read_subsets(path: str) -> dict[str, list[int]]:
    """Return the numbers of the cataphora suite's examples, by their postcedent's kind."""
    return SUBSETS.read(path)["subsets"]


def why_no_examples(path: str, subset: str | None = None) -> str | None:
    """Say why the cataphora suite, or one of its subsets, cannot be scored.

    Ask before any score is shown: an empty suite holds a stand-in sentence, so that jobs run.
    """
    suite = SUBSETS.read(path)
    if not suite["examples"]:
        return (
            f"{suite['clusters']} give no held-out pronoun a postcedent in the next sentence "
            "without an antecedent. Such cataphors are rare, so hold out far more text"
        )
    if subset is None or suite["subsets"][subset]:
        return None
    if not suite["tags"]:
        return "parts of speech need spaCy's English model, en_core_web_sm"
    return f"no example has a postcedent of the kind {subset}"


def describe_suite(path: str) -> str:
    """Say how large the cataphora suite is, and what it was made with."""
    suite = SUBSETS.read(path)
    tags = f", and sorted by {suite['tags']}" if suite["tags"] else ""
    count = suite["examples"]
    size = f"{count:,} example{'s' * (count != 1)}, found with {suite['clusters']}{tags}."
    if count < _FEWEST_EXAMPLES:
        return f"{size} Under {_FEWEST_EXAMPLES} are too few to say how cataphors are translated."
    return size
