"""Where the pronouns of a split's English side are resolved (Wong et al., section 3)."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from anaphor.annotators import Annotator
from anaphor.core.documents import Clusters, Passage
from anaphor.core.formats import Format
from anaphor.evaluation.pronouns.sets import pronouns_of
from anaphor.text.tokenized import in_chunks, read_tokens

PRONOUNS = Format("pronouns", 2)

INTRASENTENTIAL, ANAPHORIC, CATAPHORIC = KINDS = ("intrasentential", "anaphoric", "cataphoric")

# Table 10 lacks these, but they must not pass for the noun that resolves a pronoun.
_ENGLISH = pronouns_of("en") | {"theirs", "themself", "'s", "’s", "'em", "’em", "em", "ya"}
_ACRONYMS = ("US", "IT", "WHO")
THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself they them their themselves".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Pronoun:
    """A pronoun, and the nearest mention of its cluster that is no pronoun: its referent."""

    sentence: int  # counts the split's scored sentences, as the rows of a metric's counts do
    word: str
    distance: int  # in sentences; negative if the referent comes first
    referent: list[str]
    referent_start: int  # the number of the referent's first token in its sentence
    # Any earlier noun of its cluster, or a pronoun in an earlier sentence. Version 1 does not say.
    has_antecedent: bool = True

    @property
    def is_cataphor(self) -> bool:
        """Whether only later text tells what it stands for. "I" and "you" need no text."""
        return self.distance > 0 and not self.has_antecedent and self.word.lower() in THIRD_PERSON

    @property
    def kind(self) -> str:
        """One of `KINDS`, by the nearest referent alone, as the paper counts them."""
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
            sentence, after = sentence_of(token), bisect_left(nouns, (token, token))
            if sentence in scored:
                neighbours = nouns[max(after - 1, 0) : after + 1]
                start, end = min(neighbours, key=lambda noun: abs(sentence_of(noun[0]) - sentence))
                other = sentence_of(start)
                found[token] = Pronoun(
                    earlier + sentence - scored.start,
                    tokens[token],
                    other - sentence,
                    tokens[start:end],
                    start - starts[other],
                    has_antecedent=after > 0 or sentence_of(cluster[0][0]) < sentence,
                )
    return [found[token] for token in sorted(found)]


def find_pronouns(annotator: Annotator, tokens: str, output: str) -> None:
    """Annotate whole documents, whatever the experiment's scope: a window would hide referents."""
    PRONOUNS.write_lines(output, map(vars, _pronouns_of_split(annotator, tokens)))


def read_pronouns(path: str) -> list[Pronoun]:
    """Read what `find_pronouns` wrote."""
    return [Pronoun(**record) for record in PRONOUNS.read_lines(path)]


def sentences_with(kind: str, pronouns: Iterable[Pronoun]) -> list[int]:
    """Return the numbers of the scored sentences with a pronoun of one of the `KINDS`. Of the
    cataphoric ones, only true cataphors count."""
    of_kind = (pronoun for pronoun in pronouns if pronoun.kind == kind)
    return sorted({p.sentence for p in of_kind if kind != CATAPHORIC or p.is_cataphor})


def _pronouns_of_split(annotator: Annotator, tokens: str) -> Iterator[Pronoun]:
    earlier = 0
    for chunk in in_chunks(read_tokens(tokens)):
        wholes = [document.passage() for document in chunk]
        found = annotator.annotate(wholes)
        for document, whole, clusters in zip(chunk, wholes, found, strict=True):
            yield from resolve_pronouns(whole, clusters, document.scored, earlier)
            earlier += len(document.scored)


def _is_pronoun(mention: list[str]) -> bool:
    return len(mention) == 1 and mention[0].lower() in _ENGLISH and mention[0] not in _ACRONYMS
