"""APT, the accuracy of pronoun translation (Miculicich Werlen and Popescu-Belis 2017)."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format
from anaphor.evaluation.metric import Counted, Counts, Metric, Preparation, Segments
from anaphor.evaluation.pronouns.alignment import Links, align, learn_priors, parse_links
from anaphor.evaluation.pronouns.sets import origin_of_set, pronouns_of, why_no_set
from anaphor.evaluation.words import Words, lowercase_words, training_text

PRIORS = Format("aligner-priors", 1)
_PRIORS_FILE = "priors.json"
_MOST_TRAINING_PAIRS = 200_000
_FARTHEST_REPAIR = 3  # words

# No two pronouns are listed as equivalent, so that case is never met.
IDENTICAL, EQUIVALENT, DIFFERENT, NO_HYPOTHESIS, NO_REFERENCE, NEITHER = range(6)
_WEIGHTS = np.array([1, 0.5, 0, 0, 0, 0])


@dataclass(frozen=True)
class Aligned:
    """The words of a translation in lower case, and their links to the source's."""

    words: Words
    links: Links

    @classmethod
    def parse(cls, source: str, translation: str, given: str) -> Aligned:
        """Take the links that are `given` in Moses' notation, for two tokenised sentences."""
        words, length, links = translation.lower().split(), len(source.split()), parse_links(given)
        for i, j in sorted(links):
            if i >= length or j >= len(words):
                raise AnaphorError(
                    f"the link {i}-{j} lies outside the {length} words of the source or the "
                    f"{len(words)} of the translation",
                    "Give the tokenised text that was aligned, and the reference's links first",
                )
        return cls(words, links)

    def words_for(self, source_word: int) -> set[str]:
        """Return the words that the source word of this number is linked to."""
        return {self.words[j] for i, j in self.links if i == source_word}


@dataclass(frozen=True)
class Judge:
    """Compares what a source pronoun is aligned to in the hypothesis and in the reference.

    With `target_pronouns`, no other word is compared, and `others_are_equal` decides the case in
    which both translations use other words.
    """

    source_pronouns: Collection[str]
    target_pronouns: Collection[str] = ()
    others_are_equal: bool = True

    @classmethod
    def of(cls, src_lang: str, lang: str) -> Judge:
        """Use the languages' own sets. A target that has none is compared word for word."""
        return cls(pronouns_of(src_lang), () if why_no_set(lang) else pronouns_of(lang))

    def count(
        self, sources: Sequence[Words], hypotheses: Sequence[Aligned], references: Sequence[Aligned]
    ) -> Counts:
        """Count each sentence's source pronouns in each of the six cases."""
        counts = np.zeros((len(sources), len(_WEIGHTS)), int)
        for row, source, ours, theirs in zip(counts, sources, hypotheses, references, strict=True):
            for place, word in enumerate(source):
                if word in self.source_pronouns:
                    row[self._case(ours.words_for(place), theirs.words_for(place))] += 1
        return counts

    def repair(self, source: Words, translation: Aligned) -> Aligned:
        """Link each unaligned source pronoun to a free target pronoun near its neighbours' words.

        Aligners often miss a pronoun that moves, as in "sell it" and "es verkaufen".
        """
        links = set(translation.links)
        pronouns = {i for i, word in enumerate(source) if word in self.source_pronouns}
        free = {j for j, word in enumerate(translation.words) if word in self.target_pronouns}
        free -= {j for i, j in links if i in pronouns}
        for lost in sorted(pronouns - {i for i, _ in links}):
            anchors = [j for i, j in translation.links if abs(i - lost) == 1]
            gaps = [(abs(j - anchor), j) for j in free for anchor in anchors]
            if gaps and min(gaps)[0] <= _FARTHEST_REPAIR:
                _, nearest = min(gaps)
                links.add((lost, nearest))
                free.remove(nearest)
        return Aligned(translation.words, links)

    def _case(self, ours: set[str], theirs: set[str]) -> int:
        if not ours:
            return NO_HYPOTHESIS if theirs else NEITHER
        if not theirs:
            return NO_REFERENCE
        if self.target_pronouns:
            ours, theirs = (each.intersection(self.target_pronouns) for each in (ours, theirs))
        identical = bool(ours & theirs) if ours or theirs else self.others_are_equal
        return IDENTICAL if identical else DIFFERENT


def prepare_apt(preparation: Preparation, folder: Path) -> None:
    """Learn the aligner's priors from the training set."""
    sources, targets = training_text(preparation, _MOST_TRAINING_PAIRS)
    priors = learn_priors(
        lowercase_words(sources, preparation.src_lang), lowercase_words(targets, preparation.lang)
    )
    PRIORS.write(folder / _PRIORS_FILE, {"pairs": len(sources), "priors": priors})


def count_apt(segments: Segments) -> Counted:
    """Align both translations to the source, and count its pronouns in the six cases."""
    prepared = PRIORS.read(segments.prepared / _PRIORS_FILE)
    sources = lowercase_words(segments.sources, segments.src_lang)
    targets = lowercase_words([*segments.hypotheses, *segments.references], segments.lang)
    # In one call, so that a hypothesis that equals its reference is aligned as that is.
    sampled = map(Aligned, targets, align(2 * sources, targets, prepared["priors"]))
    aligned = list(map(Judge.of(segments.src_lang, segments.lang).repair, 2 * sources, sampled))
    hypotheses, references = aligned[: len(sources)], aligned[len(sources) :]
    aligner = f"eflomal|priors:{prepared['pairs']}|repaired"
    return count_aligned(sources, hypotheses, references, segments.src_lang, segments.lang, aligner)


def count_aligned(
    sources: Sequence[Words],
    hypotheses: Sequence[Aligned],
    references: Sequence[Aligned],
    src_lang: str,
    lang: str,
    aligner: str,
) -> Counted:
    """Do the same with given alignments. `aligner` names their maker in the signature."""
    judge = Judge.of(src_lang, lang)
    target = f"{origin_of_set(lang)}|others:equal" if judge.target_pronouns else "any-word"
    signature = f"source:{origin_of_set(src_lang)}|target:{target}|aligner:{aligner}"
    return Counted(judge.count(sources, hypotheses, references), signature)


def apt_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Map counts [..., case] to the percentage of source pronouns that are translated alike."""
    return 100 * (counts @ _WEIGHTS) / np.maximum(counts.sum(-1), 1)


APT = Metric(
    "APT",
    apt_from_counts,
    count_apt,
    prepare=prepare_apt,
    why_not=lambda src, tgt: why_no_set(src),
    reads_sources=True,
    environment="eflomal",
    cases=lambda sums: sums.sum(-1),
)
