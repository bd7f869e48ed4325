"""What Vu et al. (2024) claim, in our words."""

from collections.abc import Iterator
from functools import partial

from anaphor.experiment.schema import suite_split
from anaphor.report.claims.claim import Claim
from anaphor.report.claims.evidence import Check, Entry, Evidence
from anaphor.report.claims.rules import NEGATIVE, POSITIVE, Rule

_SENT, _DOC, _GROUPED = Entry("base-sent"), Entry("base-doc"), Entry("g-transformer")
_ENC, _COREF, _RERANKED = Entry("trans-enc"), Entry("trans-coref"), Entry("trans-coref-rr")
_EMBEDDED = Entry("trans-c-embedding")
_PUBLISHED = (Entry("hybrid-context"), _GROUPED, Entry("multi-resolution"), Entry("codonmt"))

_RU, _DE = ("voita-en-ru",), ("ted-en-de",)
_TED = tuple(f"ted-en-{lang}" for lang in ("es", "fr", "ja", "ro", "zh", "vi"))
_NEURAL = ("bartscore", "comet")
_TIMING_NOISE = 10  # percent
_TIMING_NOTE = (
    f"Each time was measured once, so ±{_TIMING_NOISE} percentage points stand in for an interval."
)


def _best_alpha(evidence: Evidence) -> Iterator[Check]:
    swept = [_COREF.at(alpha) for alpha in evidence.settings(_COREF)]
    inside = [entry for entry in swept if 0.8 <= float(entry.setting) <= 2]
    outside = [entry for entry in swept if entry not in inside]
    if inside and outside:
        yield evidence.difference(inside, outside)
    else:
        yield Check("BLEU", missing="the sweep needs an α from 0.8 to 2, and one outside")


def _across_sweep(entry: Entry, rule: Rule, evidence: Evidence) -> Iterator[Check]:
    settings = evidence.settings(entry)
    if len(settings) > 1:
        yield evidence.difference(entry.at(settings[-1]), entry.at(settings[0]), rule=rule)
    else:
        yield Check("BLEU", rule, missing="the sweep needs two values")


def _at_each_setting(
    ours: Entry, theirs: Entry, metric: str, evidence: Evidence
) -> Iterator[Check]:
    for setting in evidence.settings(ours):
        yield evidence.difference(ours.at(setting), theirs.at(setting), metric)


def _pruned_against_base_doc(evidence: Evidence) -> Iterator[Check]:
    shares = [share for share in evidence.settings(_COREF) if 0 < float(share) <= 0.5]
    yield from (evidence.difference(_COREF.at(share), _DOC) for share in shares)
    if not shares:
        yield Check("BLEU", missing="the sweep needs a share above 0 and up to 0.5")


def _on_each_suite(evidence: Evidence) -> Iterator[Check]:
    # The paper's systems and suites look back only.
    splits = dict.fromkeys(record["split"] for record in evidence.records)
    for split in [split for split in splits if split != suite_split("cataphors")] or splits:
        yield evidence.difference(_COREF, _DOC, "accuracy", split=split)


CLAIMS = (
    Claim(
        "Trans+COREF beats Base Doc in BLEU, with and without reranking.",
        "§4.4, Table 3",
        "table3",
        _RU + _DE,
        lambda it: [it.difference(ours, _DOC) for ours in (_COREF, _RERANKED)],
    ),
    Claim(
        "Trans+COREF beats Base Sent and the four published context models in BLEU.",
        "§1, §4.4, Table 3",
        "table3",
        _RU + _DE,
        lambda it: [it.difference(_COREF, theirs) for theirs in (_SENT, *_PUBLISHED)],
    ),
    Claim(
        "Trans+COREF gains over 1.0 BLEU on the other context models.",
        "Abstract",
        "table3",
        _RU + _DE,
        lambda it: [it.difference(_RERANKED, [_DOC, *_PUBLISHED], rule=Rule(low=1))],
        note="Read as the reranked system against the best of the others. The paper's own Table 3 "
        "falls short of that, and reaches 1.0 only against some of them on En-De.",
    ),
    Claim(
        "Trans+COREF beats Base Doc and G-Transformer in BARTScore and COMET.",
        "§4.4, Table 3",
        "table3",
        _RU + _DE,
        lambda it: [
            it.difference(_COREF, theirs, metric)
            for metric in _NEURAL
            for theirs in (_DOC, _GROUPED)
        ],
    ),
    Claim(
        "Predicting clusters (Trans+COREF) beats reading them (Trans+C-Embedding).",
        "§4.4, Table 3",
        "table3",
        _RU + _DE,
        lambda it: [it.difference(_COREF, _EMBEDDED)],
    ),
    Claim(
        "On English-Russian, Base Doc beats Base Sent.",
        "§4.4, Table 3",
        "table3",
        _RU,
        lambda it: [it.difference(_DOC, _SENT)],
        applies_to=["*-en-ru"],
    ),
    Claim(
        "On English-German, Base Doc is worse than Base Sent.",
        "§4.4, Table 3",
        "table3",
        _DE,
        lambda it: [it.difference(_DOC, _SENT, rule=NEGATIVE)],
        applies_to=["*-en-de"],
    ),
    Claim(
        "In more languages too, Trans+COREF beats Base Sent, Base Doc and G-Transformer.",
        "§4.4, Table 4",
        "table4",
        _TED,
        lambda it: [it.difference(_COREF, theirs) for theirs in (_SENT, _DOC, _GROUPED)],
        but_not=["*-en-de", "*-en-ru"],
    ),
    Claim(
        "The best weight α of the coreference loss is from 0.8 to 2.",
        "§5, Table 6",
        "table6",
        _RU,
        _best_alpha,
        setting_label="α = {}",
    ),
    Claim(
        "A head that reads the translation beats one that does not (Trans+ENC) in BLEU and MUC.",
        "§5, Table 7",
        "table7",
        _DE,
        lambda it: [it.difference(_COREF, _ENC, metric) for metric in ("bleu", "muc-f1")],
        note="Windows overlap, so the interval of MUC is too narrow.",
    ),
    Claim(
        "Base Doc gets worse as its context grows.",
        "§5, Figure 3",
        "figure3",
        _DE,
        partial(_across_sweep, _DOC, NEGATIVE),
        setting_label="m = {}",
    ),
    Claim(
        "Trans+COREF gets better as its context grows.",
        "§5, Figure 3",
        "figure3",
        _DE,
        partial(_across_sweep, _COREF, POSITIVE),
        setting_label="m = {}",
    ),
    Claim(
        "Reranking helps at every size of the N-best list.",
        "§5, Figure 4",
        "figure4",
        _RU,
        partial(_at_each_setting, _RERANKED, _COREF, "bleu"),
        setting_label="N = {}",
        note="The paper's text gives gains of 0.02 to 0.09 BLEU.",
    ),
    Claim(
        "The N-best lists of Trans+COREF hold better translations than those of Base Doc.",
        "§5, Figure 5",
        "figure5",
        _RU,
        partial(_at_each_setting, _COREF, _DOC, "oracle-bleu"),
        setting_label="N = {}",
        note="The paper's text gives gains of 0.2 to 0.4 in oracle BLEU.",
    ),
    Claim(
        "Trans+COREF beats Base Doc on every contrastive suite.",
        "§5, Table 8",
        "table8",
        _RU,
        _on_each_suite,
    ),
    Claim(
        "Pruning the clusters lowers BLEU.",
        "§5, Table 9",
        "table9",
        _DE,
        partial(_across_sweep, _COREF, NEGATIVE),
        setting_label="{} pruned",
    ),
    Claim(
        "With up to half of the mentions pruned, Trans+COREF still beats Base Doc.",
        "§5, Table 9",
        "table9",
        _DE,
        _pruned_against_base_doc,
        setting_label="{} pruned",
    ),
    Claim(
        "Trans+COREF beats Base Doc at every size of the training set.",
        "§5, Figure 6",
        "figure6",
        _RU,
        partial(_at_each_setting, _COREF, _DOC, "bleu"),
        setting_label="sample {}",
    ),
    Claim(
        "Trans+COREF translates “we” into Vietnamese better than Base Doc and G-Transformer.",
        "§5, Table 10",
        "table10",
        ["ted-en-vi"],
        lambda it: [it.difference(_COREF, theirs, "we-accuracy") for theirs in (_DOC, _GROUPED)],
        applies_to=["*-en-vi"],
    ),
    Claim(
        "Trans+COREF has fewer parameters than G-Transformer, and trains faster.",
        "§5, Table 11",
        "table11",
        _DE,
        lambda it: [
            it.cost(_COREF, _GROUPED, "parameters", NEGATIVE),
            it.cost(_COREF, _GROUPED, "epoch-seconds", NEGATIVE, _TIMING_NOISE),
        ],
        note=f"Parameters are counted exactly. {_TIMING_NOTE}",
    ),
    Claim(
        "Base Doc trains faster than every other context model.",
        "§5, Table 11",
        "table11",
        _DE,
        lambda it: [
            it.cost(other, _DOC, "epoch-seconds", POSITIVE, _TIMING_NOISE)
            for other in (*_PUBLISHED, _COREF)
        ],
        note=f"{_TIMING_NOTE} The paper also calls Base Doc the smallest, which its own table "
        "denies: Hybrid Context is smaller there.",
    ),
)
