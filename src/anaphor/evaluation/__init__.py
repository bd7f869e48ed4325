"""Metrics, checks and significance tests. `METRICS` lists the metrics by id."""

from anaphor.evaluation.metric import MetricRegistry

BY_PRONOUN = "pronoun-f1-"
CXMI = "cxmi"

METRICS = MetricRegistry(
    {
        "bleu": "anaphor.evaluation.bleu:BLEU",
        "chrf": "anaphor.evaluation.chrf:CHRF",
        "d-bleu": "anaphor.evaluation.bleu:D_BLEU",
        "ter": "anaphor.evaluation.ter:TER",
        "tokenized-bleu": "anaphor.evaluation.bleu:TOKENIZED_BLEU",
        "comet": "anaphor.evaluation.comet:COMET",
        "doc-comet": "anaphor.evaluation.comet:DOC_COMET",
        "bartscore": "anaphor.evaluation.bartscore:BARTSCORE",
        "gender": "anaphor.evaluation.discourse.case_metrics:GENDER",
        "pronoun-choice": "anaphor.evaluation.discourse.case_metrics:PRONOUN_CHOICE",
        "formality": "anaphor.evaluation.discourse.case_metrics:FORMALITY",
        "formality-switches": "anaphor.evaluation.discourse.case_metrics:SWITCHES",
        "term-consistency": "anaphor.evaluation.discourse.case_metrics:TERM_CONSISTENCY",
        "muda-formality": "anaphor.evaluation.discourse.muda:FORMALITY",
        "muda-pronouns": "anaphor.evaluation.discourse.muda:PRONOUNS",
        "muda-cohesion": "anaphor.evaluation.discourse.muda:COHESION",
        "muda-verb-form": "anaphor.evaluation.discourse.muda:VERB_FORM",
        "apt": "anaphor.evaluation.pronouns.apt:APT",
        "pronoun-precision": "anaphor.evaluation.pronouns.prf:PRECISION",
        "pronoun-recall": "anaphor.evaluation.pronouns.prf:RECALL",
        "pronoun-f1": "anaphor.evaluation.pronouns.prf:F1",
        "crc": "anaphor.evaluation.pronouns.crc:CRC",
        CXMI: "anaphor.evaluation.cxmi:CXMI",
        "pronoun-accuracy": "anaphor.evaluation.contrastive:PRONOUN_ACCURACY",
        "cataphor-accuracy": "anaphor.evaluation.contrastive:CATAPHOR_ACCURACY",
        "case-accuracy": "anaphor.evaluation.contrastive:CASE_ACCURACY",
    },
    {BY_PRONOUN: "anaphor.evaluation.pronouns.prf:f1_of"},
)
