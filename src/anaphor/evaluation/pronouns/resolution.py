"""Where the pronouns of a split's English side are resolved (Wong et al., section 3)."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from anaphor.annotators import Annotator
from anaphor.core.documents import Clusters, Passage
from anaphor.core.formats import Format
from anaphor.evaluation.pronouns.sets import pronouns_of
from anaphor.text.tokenized import in_chunks, read_tokens

PRONOUNS = Format("pronouns", 1)

INTRASENTENTIAL, ANAPHORIC, CATAPHORIC = KINDS = ("intrasentential", "anaphoric", "cataphoric")

# Table 10 lacks these, but they must not pass for the noun that resolves a pronoun.
_ENGLISH = pronouns_of("en") | {"theirs", "themself", "'s", "’s", "'em", "’em", "ya"}
_ACRONYMS = ("US", "IT", "WHO")


@dataclass(frozen=True)
class Pronoun:
    """A pronoun, and the nearest mention of its cluster that is no pronoun: its referent."""

    sentence: int  # counts the split's scored sentences, as the rows of a metric's counts do
    word: str
    distance: int  # in sentences; negative if the referent comes first
    referent: list[str]
    referent_start: int  # the number of the referent's first token in its sentence

    @property
    def kind(self) -> str:
        if self.distance == 0:
            return INTRASENTENTIAL
        return ANAPHORIC if self.distance < 0 else CATAPHORIC


def resolve_pronouns(
    passage: Passage, clusters: Clusters, scored: range, earlier: int = 0
) -> list[Pronoun]:
    """Return the pronouns that have a referent, in the order of the text.

    Only the `scored` sentences are searched for pronouns, and are numbered from `earlier` on.
    Of an antecedent and a postcedent that are equally far away, the antecedent counts.
    """
    tokens, starts = passage.tokens, list(accumulate(map(len, passage.sentences), initial=0))

    def sentence_of(token: int) -> int:
        return bisect_right(starts, token) - 1

    found = {}
    for cluster in clusters:
        pronouns = {start for start, end in cluster if _is_pronoun(tokens[start:end])}
        nouns = [(start, end) for start, end in cluster if not _is_pronoun(tokens[start:end])]
        for token in pronouns if nouns else ():
            own, after = sentence_of(token), bisect_left(nouns, (token, token))
            if own in scored:
                neighbours = nouns[max(after - 1, 0) : after + 1]
                start, end = min(neighbours, key=lambda noun: abs(sentence_of(noun[0]) - own))
                other = sentence_of(start)
                found[token] = Pronoun(
                    earlier + own - scored.start,
                    tokens[token],
                    other - own,
                    tokens[start:end],
                    start - starts[other],
                )
    return [found[token] for token in sorted(found)]


def find_pronouns(annotator: Annotator, tokens: str, output: str) -> None:
    """Annotate whole documents, whatever the experiment's scope: a window would hide referents."""
    PRONOUNS.write_lines(output, map(vars, _pronouns_of_split(annotator, tokens)))


def read_pronouns(path: str) -> list[Pronoun]:
    return [Pronoun(**record) for record in PRONOUNS.read_lines(path)]


def sentences_with(kind: str, pronouns: Iterable[Pronoun]) -> list[int]:
    """Return the numbers of the scored sentences that hold a pronoun of one of the `KINDS`."""
    return sorted({pronoun.sentence for pronoun in pronouns if pronoun.kind == kind})


def _pronouns_of_split(annotator: Annotator, tokens: str) -> Iterator[Pronoun]:
    earlier = 0
    for chunk in in_chunks(read_tokens(tokens)):
        wholes = [each.passage() for each in chunk]
        for each, whole, clusters in zip(chunk, wholes, annotator.annotate(wholes), strict=True):
            yield from resolve_pronouns(whole, clusters, each.scored, earlier)
            earlier += len(each.scored)


def _is_pronoun(mention: list[str]) -> bool:
    return len(mention) == 1 and mention[0].lower() in _ENGLISH and mention[0] not in _ACRONYMS
