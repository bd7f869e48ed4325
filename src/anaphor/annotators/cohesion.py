"""Cohesion devices (Lei et al. 2022): the words that tie one sentence to another."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import Any

from anaphor.annotators.rules.lexicon import PRONOUNS, WORDS, plain
from anaphor.core.documents import Clusters, Passage, Span, tidy_clusters

_CLOSED_CLASSES = (
    *("determiner", "preposition", "conjunction", "subordinator", "relative", "be", "have"),
    *("modal", "adverb", "interjection", "indefinite", "somebody"),
)
_FUNCTION_WORDS = frozenset({"to", "'s", *PRONOUNS}).union(*map(WORDS.__getitem__, _CLOSED_CLASSES))


def cohesion_chains(passage: Passage, clusters: Clusters) -> Clusters:
    """Return the chains that reach across sentences: coreference `clusters`, repetitions of a
    content word, and pairs of words that WordNet relates. A word can be in several."""
    places: dict[str, list[Span]] = defaultdict(list)
    for place, word in enumerate(map(plain, passage.tokens)):
        if word not in _FUNCTION_WORDS and any(map(str.isalpha, word)):
            places[word].append((place, place + 1))
    relatives = [places[one] + places[other] for one, other in _related_pairs(places)]
    sentence = [number for number, tokens in enumerate(passage.sentences) for _ in tokens]
    crossing = {
        frozenset((start, end) for start, end in chain)
        for chain in [*clusters, *places.values(), *relatives]
        if len({sentence[start] for start, _ in chain}) > 1
    }
    return tidy_clusters([*map(list, crossing)])


def has_wordnet() -> bool:
    """Whether NLTK and its WordNet are installed. Nothing is downloaded."""
    return _wordnet() is not None


@cache
def _wordnet() -> Any:
    try:
        from nltk.corpus import wordnet

        wordnet.ensure_loaded()
    except (ImportError, LookupError):
        return None
    return wordnet


def _related_pairs(words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each word with its synonyms and direct hypernyms among the others, in any sense."""
    if not has_wordnet():
        return
    meaning: dict[str, set[str]] = defaultdict(set)
    for word in words:
        for sense in _senses(word)[0]:
            meaning[sense].add(word)
    for word in words:
        relatives = {other for sense in _senses(word)[1] for other in meaning.get(sense, ())}
        yield from ((word, other) for other in relatives - {word})


@lru_cache(maxsize=100_000)
def _senses(word: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the names of a word's synsets, without and with their direct hypernyms."""
    synsets = _wordnet().synsets(word)
    senses = frozenset(synset.name() for synset in synsets)
    return senses, senses | {above.name() for synset in synsets for above in synset.hypernyms()}
