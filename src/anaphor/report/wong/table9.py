"""Table 9 of Wong et al.: the previous sentence on the cataphora suite."""

from functools import partial

from anaphor.report.wong.comparison import Comparison
from anaphor.report.wong.suite_tables import on_the_suite
from anaphor.report.wong.table3 import bleu_by_corpus

TABLE9 = on_the_suite(
    Comparison(
        "Table 9: The previous sentence on the cataphora suite",
        "Corpus",
        "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence. "
        "HAN (next) is that of Table 6.",
        partial(bleu_by_corpus, ["han-next", "han-prev"]),
    )
)
