"""MuDA (Fernandes et al. 2023): F1 on the words that depend on context.

A tagger marks such words in the reference and in the translation apart. Within a line, the k-th
occurrence of a word in one is paired with the k-th in the other, and matches if both are marked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from anaphor.annotators import load_annotator
from anaphor.core.documents import Passage
from anaphor.core.languages import base_language
from anaphor.evaluation.discourse.terms import check_content_words
from anaphor.evaluation.discourse.word_alignment import align_words
from anaphor.evaluation.discourse.word_lists import Word, listed, source_words, target_words
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Segments
from anaphor.evaluation.pronouns.prf import f1_from_counts, in_reference

_SEEN_BEFORE = 3  # times, for a pair of words to count as cohesion

# Gives, for each of some lines, the numbers of its marked words.
Tagger = Callable[[Segments, Sequence[str]], list[set[int]]]


def tag_formality(segments: Segments, lines: Sequence[str]) -> list[set[int]]:
    words = listed(segments, "muda_polite")
    classes = dict.fromkeys(words.muda_familiar.split(), "familiar")
    classes |= dict.fromkeys(words.muda_polite.split(), "polite")
    split = segments.once(target_words, lines)
    return _repeats(segments, [[classes.get(w.text.lower()) for w in line] for line in split])


def tag_verb_form(segments: Segments, lines: Sequence[str]) -> list[set[int]]:
    words, split = listed(segments, "muda_tenses"), segments.once(target_words, lines)
    tenses, tagger = {*words.muda_tenses.split()}, _load_tagger(words.tagger)
    from spacy.tokens import Doc

    def tense(token: Any) -> str | None:
        own = tenses.intersection(token.morph.get("Tense", [])) if token.pos_ == "VERB" else ()
        return min(own, default=None)

    tagged = tagger.pipe(Doc(tagger.vocab, [word.text for word in line]) for line in split)
    return _repeats(segments, [[*map(tense, line)] for line in tagged])


def tag_cohesion(segments: Segments, lines: Sequence[str]) -> list[set[int]]:
    check_content_words(segments)
    links, marked = segments.once(align_words, lines), []
    for document in segments.documents:
        seen: Counter[tuple[str, str]] = Counter()
        for own in (links[number] for number in document):
            marked.append({e.target for e in own if e.term and seen[e.term] >= _SEEN_BEFORE})
            seen.update(each.term for each in own if each.term)
    return marked


def tag_pronouns(segments: Segments, lines: Sequence[str]) -> list[set[int]]:
    table = listed(segments, "muda_pronouns").muda_pronouns
    if base_language(segments.src_lang) != "en":
        raise NotApplicableError("MuDA's pronouns need an English source", "Give --src-lang en")
    return [
        {
            each.target
            for each in links
            if target[each.target].text.lower() in table.get(free.get(each.source, ""), "").split()
        }
        for free, target, links in zip(
            segments.once(_without_antecedent, segments.sources),
            segments.once(target_words, lines),
            segments.once(align_words, lines),
            strict=True,
        )
    ]


def count_tags(tagger: Tagger, signature: str, segments: Segments) -> Counted:
    """Count marked words [in both, in the hypothesis, in the reference]."""
    ours, theirs = (
        map(_occurrences, segments.once(target_words, lines), segments.once(tagger, lines))
        for lines in (segments.hypotheses, segments.references)
    )
    counts = [[len(a & b), len(a), len(b)] for a, b in zip(ours, theirs, strict=True)]
    return Counted(np.array(counts), signature)


def _occurrences(line: Sequence[Word], marked: Iterable[int]) -> set[tuple[str, int]]:
    words = [word.text.lower() for word in line] if marked else []
    return {(words[number], words[:number].count(words[number])) for number in marked}


def _repeats(segments: Segments, classes: Sequence[Sequence[str | None]]) -> list[set[int]]:
    """Mark each word whose class has occurred earlier in its document."""
    marked: list[set[int]] = [set() for _ in classes]
    for document in segments.documents:
        seen = set()
        for number in document:
            for position, kind in enumerate(classes[number]):
                if kind in seen:
                    marked[number].add(position)
                elif kind:
                    seen.add(kind)
    return marked


def _without_antecedent(segments: Segments, sources: Sequence[str]) -> list[dict[int, str]]:
    """Return, by their number, each line's words that refer to nothing earlier in that line."""
    lines = [[word.text for word in line] for line in segments.once(source_words, sources)]
    found = load_annotator("rules", "en", None, "cpu").annotate([Passage("", [e]) for e in lines])
    later = [{start for cluster in each for start, _ in cluster[1:]} for each in found]
    return [
        {number: word.lower() for number, word in enumerate(line) if number not in bound}
        for line, bound in zip(lines, later, strict=True)
    ]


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


_ALIGNER = "aligner:ibm1-diagonal"
FORMALITY = _metric("formality", "repeated forms of address", tag_formality, "words:muda")
VERB_FORM = _metric("verb form", "verbs in a repeated tense", tag_verb_form, "tagger:spacy")
COHESION = _metric(
    "cohesion", "often repeated words", tag_cohesion, f"{_ALIGNER}|words:stems", True
)
PRONOUNS = _metric(
    "pronouns",
    "pronouns with no antecedent in their line",
    tag_pronouns,
    f"{_ALIGNER}|annotator:rules",
    True,
)
