"""Pages for offline use: an experiment's report, and the parts that it shares with a comparison."""

from anaphor.planning.plan import Plan, Product, Target
from anaphor.report.html.sentences import sentence_files


def _build(plan: Plan) -> Product:
    from anaphor.report.html.page import Page  # building the DAG needs none of its imports

    return Page.gather(plan)


REPORT = Target(sentence_files, _build, "page")
REPORT_BUILT = Target(sentence_files, _build, "page", only_built=True)
