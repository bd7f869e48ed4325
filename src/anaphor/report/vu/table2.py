"""Table 2 of Vu et al.: properties of their languages. These are published facts, not results."""

from anaphor.planning.plan import Plan, Target
from anaphor.report.table import Cell, Table

_PROPERTIES = {
    "family": "Family",
    "word-order": "Word order",
    "politeness": "Politeness in pronouns",
    "gendered-pronouns": "Gendered pronouns",
    "gender-assignment": "Gender assignment",
}
_LANGUAGES = {
    "en": ("English", "Indo-European", "SVO", "none", "3rd singular", "semantic"),
    "ru": ("Russian", "Indo-European", "SVO", "binary", "3rd singular", "semantic, formal"),
    "de": ("German", "Indo-European", "SOV/SVO", "binary", "3rd singular", "semantic, formal"),
    "es": ("Spanish", "Indo-European", "SVO", "binary", "1st, 2nd, 3rd", "semantic"),
    "fr": ("French", "Indo-European", "SVO", "binary", "3rd singular", "semantic, formal"),
    "ja": ("Japanese", "Japonic", "SOV", "avoided", "3rd", "none"),
    "ro": ("Romanian", "Indo-European", "SVO", "multiple", "3rd singular", "semantic, formal"),
    "zh": ("Mandarin", "Sino-Tibetan", "SVO", "binary", "3rd singular", "none"),
    "vi": ("Vietnamese", "Austroasiatic", "SVO", "avoided", "none", "none"),
}
_RESTORED = {(lang, "politeness") for lang in ("ru", "ja", "ro", "vi")}
_WHY_RESTORED = (
    "The symbol is illegible in our text copy of the paper, so the paper may differ. A model chose "
    "the value from the paper's legend, by the classes of WALS chapter 45 (Helmbrecht)"
)


def _build(_: Plan) -> Table:
    cells = []
    for lang, (language, *values) in _LANGUAGES.items():
        for (name, heading), value in zip(_PROPERTIES.items(), values, strict=True):
            mark, note = ("†", _WHY_RESTORED) if (lang, name) in _RESTORED else ("", "")
            record = {"language": lang, "property": name, "value": value, "note": note}
            cells.append(Cell(language, heading, value, record, mark=mark))
    notes = ["From Vu et al. (2024); the same in every experiment.", f"† {_WHY_RESTORED}."]
    return Table("Table 2: Properties of the languages", "Language", cells, notes, prose=True)


TABLE2 = Target(lambda _: [], _build)
