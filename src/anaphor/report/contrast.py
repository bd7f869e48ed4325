"""A system's accuracy on a suite, as a table for the terminal."""

from anaphor.analysis.verdict import FEWEST_DOCUMENTS
from anaphor.core.formats import Record

_OUTCOMES = (
    "{right} right, {wrong} wrong and {neither} neither. The reference gets "
    "{reference_accuracy:.1f}. The suite's own scorer gives {authors_accuracy:.1f}."
)


def accuracy_table(summary: Record) -> str:
    """Return a line for the whole suite, and one for each group and distance."""
    parts = {"all": summary} | summary["by"]
    parts |= {f"distance {key}": part for key, part in summary.get("by_distance", {}).items()}
    width = max(map(len, parts))
    lines = [f"{'':{width}}  accuracy  95% interval  examples{'  chance' * ('chance' in summary)}"]
    for name, part in parts.items():
        interval = "" if part["low"] is None else "{low:5.1f}–{high:.1f}".format(**part)
        figures = f"{part['accuracy']:8.1f}  {interval:12}  {part['examples']:8}"
        chance = f"  {part['chance']:6.1f}" if "chance" in part else ""
        lines.append(f"{name:{width}}  {figures}{chance}")
    if any(part["examples"] < FEWEST_DOCUMENTS for part in parts.values()):
        lines += ["", f"Under {FEWEST_DOCUMENTS} examples are too few for an interval."]
    if "right" in summary:
        lines += ["", _OUTCOMES.format(**summary)]
    if "note" in summary:
        lines += ["", summary["note"]]
    return "\n".join(lines)
