"""A corpus's English side, on which pronouns are found: what those jobs and tables depend on."""

import json
from pathlib import Path

from anaphor.core.formats import Record
from anaphor.core.languages import base_language
from anaphor.planning.plan import Plan


def english_side(plan: Plan, corpus: str) -> str | None:
    """Return "src" or "tgt", if either is English."""
    sides = (side for side in ("src", "tgt") if base_language(plan.lang(corpus, side)) == "en")
    return next(sides, None)


def why_no_pronouns(plan: Plan, corpus: str) -> str | None:
    """Return the reason why no pronoun of this corpus can be resolved, if there is one."""
    if english_side(plan, corpus) is None:
        return "pronouns are found on the English side, and there is none"
    if base_language(lang := _annotator_language(plan, corpus)) != "en":
        return (
            f"the annotator '{plan.files.annotation(corpus).annotator}' reads '{lang}', not English"
        )
    return None


def english_tokens(plan: Plan, corpus: str, split: str) -> str:
    """Return the tokens among which pronouns are looked for."""
    return plan.paths.tokens(corpus, split, english_side(plan, corpus) or "src")


def suite_files(plan: Plan, corpus: str) -> dict[str, str]:
    """What the cataphora suite is made from. A synthetic corpus generates its own."""
    if plan.experiment.corpora[corpus].synthetic:
        return {}
    return {
        "documents": plan.paths.documents(corpus, "held_out"),
        "tokens": english_tokens(plan, corpus, "held_out"),
        "pronouns": plan.paths.pronouns(corpus, "held_out"),
    }


def suite_settings(plan: Plan, corpus: str) -> Record:
    """Return the settings that the cataphora suite is made with."""
    settings = plan.settings(corpus)
    reach = max([settings.window.size - 1, *map(abs, settings.han.offsets or ())])
    if synthetic := plan.experiment.corpora[corpus].synthetic:
        generated = {"count": synthetic.held_out, "seed": synthetic.seed, "reach": reach}
        return plan.languages(corpus) | generated
    return {"annotator": settings.annotation.annotator, "reach": reach}


def _annotator_language(plan: Plan, corpus: str) -> str:
    """A user's own clusters are the source's, and an s2e model states its language."""
    settings = plan.files.annotation(corpus)
    if settings.annotator == "file":
        return plan.lang(corpus, "src")
    if settings.annotator != "s2e":
        return "en"
    if settings.path == plan.paths.s2e() and plan.experiment.s2e:
        return plan.experiment.s2e.settings.lang
    try:
        return json.loads(Path(str(settings.path), "s2e.json").read_bytes())["lang"]
    except (OSError, ValueError, LookupError, TypeError):
        return "en"  # loading the model will say what is wrong with it
