"""The documents of the synthetic corpus, bare or with their gold annotation.

A document has 6 to 10 sentences of 4 to 9 words, from 141 English words. These pronouns need
context, in these shares of the sentences of `generate_documents("de", "train", 6000, 1)`:

- Anaphoric "it" is the thing named last, one, two or three sentences back (12.9%, 7.8%, 5.1%).
- "He" or "she" (6.3%) and "they" (1.6%) are the person or plural named last.
- Cataphoric "it" (7.0%) and other cataphors (2.6%) stand in a sentence that ends in a colon, and
  the next names them.
- "You" (4.6%) is formal after Mr or Mrs Smith, and familiar after Mum or Dad.
- "We" (2.0%) includes the listener after "Let us", but not after "Anna and I", which Vietnamese
  distinguishes.

Verbs and adjectives are independent of nouns, and the 24 things are spread evenly over the genders,
except in Romanian. The gold clusters are only for analysis; systems get theirs from an annotator.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from anaphor.core.documents import Clusters, Document, Passage, Span, tidy_clusters
from anaphor.corpus.synthetic.language import load_language
from anaphor.corpus.synthetic.plot import Line
from anaphor.corpus.synthetic.splits import stories_of

_TOKEN = re.compile(r"\w+|\S")


@dataclass(frozen=True)
class GoldDocument:
    """A document with the tokens of its English side, their tags and their clusters."""

    document: Document
    passage: Passage
    tags: Sequence[str]  # one Universal Dependencies tag for each of `passage.tokens`
    clusters: Clusters


def generate_documents(
    tgt: str, split: str, count: int, seed: int, src: str = "en"
) -> Iterator[Document]:
    """Yield documents of `train`, `valid`, `test` or `held_out`. They tell the same stories in
    any pair of languages."""
    return (document for document, _ in _told(src, tgt, split, count, seed))


def generate_gold(
    tgt: str, split: str, count: int, seed: int, src: str = "en"
) -> Iterator[GoldDocument]:
    """Yield the same documents as `generate_documents`, annotated."""
    return (_annotate(document, story) for document, story in _told(src, tgt, split, count, seed))


def _told(
    src: str, tgt: str, split: str, count: int, seed: int
) -> Iterator[tuple[Document, list[Line]]]:
    for number, (story, english) in enumerate(islice(stories_of(split, seed), count), start=1):
        sources, targets = (
            english if lang == "en" else [line.say(lang) for line in story] for lang in (src, tgt)
        )
        yield Document(f"synthetic-{split}-{number}", sources, targets), story


def _annotate(document: Document, story: Sequence[Line]) -> GoldDocument:
    english = load_language("en")
    sentences: list[list[str]] = []
    # A story never uses a word for two referents, so the word identifies the cluster.
    mentions: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for line in story:
        tokens = list(enumerate(_TOKEN.finditer(line.say()), start=sum(map(len, sentences))))
        for slot, (start, end) in english.locate(line.pattern, line.words):
            inside = [index for index, token in tokens if start <= token.start() < end]
            mentions[slot, line.words[slot]].append((inside[0], inside[-1] + 1))
        sentences.append([token[0] for _, token in tokens])
    passage = Passage(document.id, sentences)
    tags = [english.tags.get(token.lower(), "NOUN") for token in passage.tokens]
    return GoldDocument(document, passage, tags, tidy_clusters(list(mentions.values())))
