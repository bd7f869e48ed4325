"""report.html: all tables and figures beside the published values, in one file for offline use."""

from anaphor.planning.plan import Plan
from anaphor.planning.targets import Product, Target
from anaphor.report.html.sentences import sentence_files


def _build(plan: Plan) -> Product:
    from anaphor.report.html.page import Page  # building the DAG needs none of its imports

    return Page.gather(plan)


REPORT = Target(sentence_files, _build, "page")
