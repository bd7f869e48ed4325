"""MuDA (Fernandes et al. 2023): F1 on the words that depend on context.

A tagger marks such words in the reference and in the translation apart. Within a line, the k-th
occurrence of a word in one is paired with the k-th in the other, and matches if both are marked.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from anaphor.annotators.loading import load_annotator
from anaphor.core.documents import Passage
from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.split_text import SplitText, source_text, target_text
from anaphor.evaluation.discourse.terms import SURE, check_content_words
from anaphor.evaluation.discourse.word_alignment import SIGNATURE, align
from anaphor.evaluation.discourse.word_lists import listed
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Segments, shared
from anaphor.evaluation.pronouns.prf import f1_from_counts, in_reference

_SEEN_BEFORE = 3  # times, for a pair of words to count as cohesion

# Gives the numbers of the marked words of some lines.
Tagger = Callable[[Segments, Sequence[str]], list[int]]


@shared
def tag_formality(segments: Segments, lines: Sequence[str]) -> list[int]:
    """Mark the forms of address whose register has occurred before in their document."""
    words, text = listed(segments, "muda_polite"), target_text(segments, lines)
    classes = dict.fromkeys(words.muda_familiar.split(), "familiar")
    classes |= dict.fromkeys(words.muda_polite.split(), "polite")
    numbers = np.flatnonzero(text.where(classes.__contains__)).tolist()
    return _repeats(segments, text, {number: classes[text[number].lower()] for number in numbers})


@shared
def tag_verb_form(segments: Segments, lines: Sequence[str]) -> list[int]:
    """Mark the verbs whose tense has occurred before in their document."""
    words, text = listed(segments, "muda_tenses"), target_text(segments, lines)
    tenses, tagger = {*words.muda_tenses.split()}, _load_tagger(words.tagger)
    from spacy.tokens import Doc

    tagged = tagger.pipe(Doc(tagger.vocab, text.tokens(line)) for line in range(len(lines)))
    classes = {
        number: min(found)
        for number, token in enumerate(token for line in tagged for token in line)
        if token.pos_ == "VERB" and (found := tenses.intersection(token.morph.get("Tense", [])))
    }
    return _repeats(segments, text, classes)


@shared
def tag_cohesion(segments: Segments, lines: Sequence[str]) -> list[int]:
    """Mark the words that have often translated their source word before in their document."""
    check_content_words(segments)
    alignment = align(segments, lines)
    source, target, marked = alignment.source, alignment.target, []
    linked = source.by_line(alignment.confidence > SURE)
    for document in segments.documents:
        seen: Counter[tuple[str, str]] = Counter()
        for line in document:
            links = {alignment.partner.item(number): number for number in linked.get(line, ())}
            pairs = {j: (source.stem(i), target.stem(j)) for j, i in links.items()}
            marked += [number for number, pair in pairs.items() if seen[pair] >= _SEEN_BEFORE]
            seen.update(pairs.values())
    return marked


@shared
def tag_pronouns(segments: Segments, lines: Sequence[str]) -> list[int]:
    """Mark the translations of pronouns that have no antecedent in their line."""
    words = listed(segments, "muda_pronouns")
    if base_language(segments.src_lang) != "en":
        raise NotApplicableError("MuDA's pronouns need an English source", "Give --src-lang en")
    alignment, bound = align(segments, lines), _with_antecedent(segments)
    return [
        target
        for source, target in alignment.pronouns(words.translations | words.muda_pronouns).items()
        if alignment.source[source].lower() in words.muda_pronouns and source not in bound
    ]


def count_tags(tagger: Tagger, signature: str, segments: Segments) -> Counted:
    """Count marked words [in both, in the hypothesis, in the reference]."""
    ours, theirs = (
        _occurrences(target_text(segments, lines), tagger(segments, lines))
        for lines in (segments.hypotheses, segments.references)
    )
    counts = [[len(a & b), len(a), len(b)] for a, b in zip(ours, theirs, strict=True)]
    return Counted(np.array(counts), signature)


def _occurrences(text: SplitText, marked: Iterable[int]) -> list[set[tuple[str, int]]]:
    """Return each line's marked words, each with how often the line had it before."""
    found: list[set[tuple[str, int]]] = [set() for _ in text.lines]
    for number in marked:
        line, word = text.line[number], text[number].lower()
        earlier = sum(text[n].lower() == word for n in range(text.bounds[line], number))
        found[line].add((word, earlier))
    return found


def _repeats(segments: Segments, text: SplitText, classes: Mapping[int, str]) -> list[int]:
    """Mark each word whose class has occurred earlier in its document."""
    document_of = [document for document in segments.documents for _ in document]
    first: dict[tuple[range, str], int] = {}
    return [
        number
        for number, kind in classes.items()
        if first.setdefault((document_of[text.line[number]], kind), number) != number
    ]


@shared
def _with_antecedent(segments: Segments) -> set[int]:
    """Return the words that refer to something earlier in their line."""
    text = source_text(segments)
    passages = [Passage("", [text.tokens(line)]) for line in range(len(text.lines))]
    return {
        text.bounds[line] + start
        for line, clusters in enumerate(
            load_annotator("rules", "en", None, "cpu").annotate(passages)
        )
        for cluster in clusters
        for start, _ in cluster[1:]
    }


@cache
def _load_tagger(name: str | None) -> Any:
    # Asked first, since importing spaCy takes seconds.
    if not (name and (Path(name).is_dir() or find_spec(name.replace(".", "_")))):
        cause = f"tenses need spaCy's model '{name}', which is not installed"
        raise NotApplicableError(cause, f"Run: python -m spacy download {name}")
    import spacy

    return spacy.load(name, exclude=["parser", "ner", "lemmatizer"])


def _metric(name: str, words: str, tagger: Tagger, signature: str, aligns: bool = False) -> Metric:
    return Metric(
        f"MuDA {name}",
        f1_from_counts,
        partial(count_tags, tagger, signature),
        reads_sources=aligns,
        cases=in_reference,
        about=f"F1 on {words}",
    )


FORMALITY = _metric("formality", "repeated forms of address", tag_formality, "words:muda")
VERB_FORM = _metric("verb form", "verbs in a repeated tense", tag_verb_form, "tagger:spacy")
COHESION = _metric(
    "cohesion", "often repeated words", tag_cohesion, f"{SIGNATURE}|words:stems", True
)
PRONOUNS = _metric(
    "pronouns",
    "pronouns with no antecedent in their line",
    tag_pronouns,
    f"{SIGNATURE}|annotator:rules",
    True,
)
