"""What Wong et al. (2020) claim, in our words."""

from collections.abc import Iterator, Sequence

from anaphor.core.languages import base_language
from anaphor.evaluation.pronouns.resolution import ANAPHORIC, CATAPHORIC, INTRASENTENTIAL, KINDS
from anaphor.report.claims.claim import Claim
from anaphor.report.claims.evidence import Check, Entry, Evidence
from anaphor.report.claims.rules import NEGATIVE, Rule
from anaphor.report.wong.pronoun_counts import Census

_SENT, _NEXT, _PREV, _BOTH = map(Entry, ("base-sent", "han-next", "han-prev", "han-both"))
_FULL, _NONE, _FUTURE, _PAST = map(_BOTH.at, ("-2,-1,1,2", "none", "1,2", "-2,-1"))
_BLEU = "tokenized-bleu"

_INTO_ENGLISH = ("subtitles-de-en", "subtitles-pt-en")
_SUBTITLES = ("subtitles-en-de", "subtitles-en-pt", *_INTO_ENGLISH)
_DE, _SPEECHES = ("subtitles-en-de",), ("europarl-en-de", "ted-en-de")

# The paper says "comparable" and "roughly" with no figure, so these margins are ours.
_BLEU_MARGIN = 0.3
_PRONOUN_MARGIN = 0.5
_SHARE_MARGIN = 5
_NO_WORSE = Rule(low=-_BLEU_MARGIN)
_BLEU_NOTE = (
    f"The margin is ours: {_BLEU_MARGIN} BLEU, about half of what HAN gains on the baseline in the "
    "paper."
)
_SHARE_NOTE = "The interval treats pronouns as independent, and ignores the annotator's errors."


def _about(percent: float) -> Rule:
    return Rule(percent - _SHARE_MARGIN, percent + _SHARE_MARGIN)


def _share(evidence: Evidence, kind: str, among: Sequence[str], rule: Rule) -> Check:
    census = Census.take(evidence.plan, evidence.corpus)
    whole = "resolved" if among == KINDS else " and ".join(among)
    label = f"Percent of {whole} pronouns that are {kind}"
    return evidence.share(label, census.count(kind), census.count(*among), rule)


def _cataphora_in_subtitles(evidence: Evidence) -> Iterator[Check]:
    yield _share(evidence, CATAPHORIC, KINDS, _about(16))
    census = Census.take(evidence.plan, evidence.corpus)
    label = "Percent of cataphoric pronouns that the next sentence resolves"
    yield evidence.share(label, census.windows[CATAPHORIC, 1], census.count(CATAPHORIC), _about(37))


def _pronoun_gains(evidence: Evidence) -> Iterator[Check]:
    metrics = ["apt", "pronoun-precision", "pronoun-recall", "pronoun-f1"]
    if base_language(evidence.plan.lang(evidence.corpus, "tgt")) == "en":
        metrics.append("crc")
    for metric in metrics:
        yield from (evidence.difference(ours, _SENT, metric) for ours in (_NEXT, _PREV))


CLAIMS = (
    Claim(
        "In subtitles about 16% of pronouns are cataphoric, and the next sentence resolves about "
        "37% of those.",
        "§3, Table 2, Figure 1",
        "cataphora-table2",
        _DE,
        _cataphora_in_subtitles,
        applies_to=["*subtitles*"],
        note=f"The margin is ours: {_SHARE_MARGIN} points. {_SHARE_NOTE}",
    ),
    Claim(
        "In Europarl and TED talks most pronouns are resolved within their sentence.",
        "§3, Table 2",
        "cataphora-table2",
        _SPEECHES,
        lambda it: [_share(it, INTRASENTENTIAL, KINDS, Rule(low=50))],
        applies_to=["*europarl*", "ted-*"],
        note=_SHARE_NOTE,
    ),
    Claim(
        "Anaphoric pronouns outnumber cataphoric ones.",
        "§3, Table 2",
        "cataphora-table2",
        _DE + _SPEECHES,
        lambda it: [_share(it, ANAPHORIC, (ANAPHORIC, CATAPHORIC), Rule(low=50))],
        note=_SHARE_NOTE,
    ),
    Claim(
        "HAN beats the sentence model in BLEU, with the next sentence as with the previous one.",
        "§4.1, Table 3",
        "cataphora-table3",
        _SUBTITLES,
        lambda it: [it.difference(ours, _SENT, _BLEU) for ours in (_NEXT, _PREV)],
        note="HAN has had more updates than the sentence model. The table's control, which the "
        "paper lacks, shows what the updates alone bring.",
    ),
    Claim(
        "The next sentence is comparable to the previous one in BLEU, or better.",
        "Abstract, §4.1, Table 3",
        "cataphora-table3",
        _SUBTITLES,
        lambda it: [it.difference(_NEXT, _PREV, _BLEU, _NO_WORSE)],
        note=_BLEU_NOTE,
    ),
    Claim(
        "Into English, the next sentence beats the previous one in BLEU.",
        "§4.1, Table 3",
        "cataphora-table3",
        _INTO_ENGLISH,
        lambda it: [it.difference(_NEXT, _PREV, _BLEU)],
        applies_to=["*-en"],
    ),
    Claim(
        "Both HAN models beat the sentence model on every pronoun metric.",
        "§4.2, Table 4",
        "cataphora-table4",
        _SUBTITLES,
        _pronoun_gains,
        note="In the paper's own table, recall falls on En-Pt, and two other values are level.",
    ),
    Claim(
        "Into English, the next sentence is at least as good as the previous one in APT and F1.",
        "§4.2, Table 4",
        "cataphora-table4",
        _INTO_ENGLISH,
        lambda it: [
            it.difference(_NEXT, _PREV, metric, Rule(low=-_PRONOUN_MARGIN))
            for metric in ("apt", "pronoun-f1")
        ],
        applies_to=["*-en"],
        note=f"The margin is ours: {_PRONOUN_MARGIN} points, about what HAN gains on the baseline "
        "in the paper.",
    ),
    Claim(
        "Decoding with half of the context, future or past, does no harm; with none, BLEU drops.",
        "§4.2, Table 5",
        "cataphora-table5",
        _DE,
        lambda it: [
            *(it.difference(half, _FULL, _BLEU, _NO_WORSE) for half in (_FUTURE, _PAST)),
            it.difference(_NONE, _FULL, _BLEU, NEGATIVE),
        ],
        setting_label="decoded with {}",
        note=_BLEU_NOTE,
    ),
    Claim(
        "On the cataphora suite, HAN with the next sentence beats the sentence model.",
        "§4.2, Table 6",
        "cataphora-table6",
        _SUBTITLES,
        lambda it: [it.difference(_NEXT, _SENT, _BLEU)],
    ),
    Claim(
        "On the cataphora suite, HAN with the previous sentence also beats the sentence model.",
        "§4.2, §A.3, Table 9",
        "cataphora-table9",
        _SUBTITLES,
        lambda it: [it.difference(_PREV, _SENT, _BLEU)],
    ),
    Claim(
        "On the cataphora suite into English, the next sentence beats the previous one.",
        "§A.3.1, Tables 6 and 9",
        "cataphora-table9",
        _INTO_ENGLISH,
        lambda it: [it.difference(_NEXT, _PREV, _BLEU)],
        applies_to=["*-en"],
    ),
    Claim(
        "On the cataphora suite out of English, the next and the previous sentence are comparable.",
        "§A.3.1, Tables 6 and 9",
        "cataphora-table9",
        ["subtitles-en-de", "subtitles-en-pt"],
        lambda it: [it.difference(_NEXT, _PREV, _BLEU, Rule(-_BLEU_MARGIN, _BLEU_MARGIN))],
        applies_to=["*-en-*"],
        note=_BLEU_NOTE,
    ),
    Claim(
        "On English-Russian, the next sentence beats none and is comparable to the previous one.",
        "§4.1, §A.2, Table 8",
        "cataphora-table8",
        ["subtitles-en-ru"],
        lambda it: [
            it.difference(_NEXT, _SENT, _BLEU, split="test"),
            it.difference(_NEXT, _PREV, _BLEU, Rule(-_BLEU_MARGIN, _BLEU_MARGIN), split="test"),
        ],
        applies_to=["*-en-ru"],
        note=_BLEU_NOTE,
    ),
)
