"""Table 10 of Wong et al.: the words that the pronoun metrics count."""

from anaphor.evaluation.pronouns.sets import PRONOUNS, origin_of_set
from anaphor.planning.plan import Plan, Target
from anaphor.report.table import Cell, Table


def _cell(plan: Plan, lang: str) -> Cell:
    words, origin = PRONOUNS[lang], origin_of_set(lang)
    record = {
        "language": lang,
        "metric": "pronouns",
        "value": len(words),
        "words": " ".join(words),
        "origin": origin,
        "experiment": plan.name,
    }
    return Cell(f"{lang} ({origin})", "Pronouns", ", ".join(words), record)


def _build(plan: Plan) -> Table:
    notes = [
        f"Experiment '{plan.name}'. The sets are the same in every experiment, and are matched in "
        "lower case.",
        "wong-2020: as Wong et al. (2020) print them; their English set is that of Jwalapuram et "
        "al. (2019). model-written: added here, and not checked by a speaker.",
    ]
    as_in_paper = sorted(
        PRONOUNS, key=lambda lang: (origin_of_set(lang) != "wong-2020", lang != "en")
    )
    cells = [_cell(plan, lang) for lang in as_in_paper]
    return Table("Table 10: Pronoun sets", "Language", cells, notes, prose=True)


TABLE10 = Target(lambda plan: [], _build)
