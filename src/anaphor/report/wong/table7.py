"""Table 7 of Wong et al.: the sizes of a corpus that has another's test set beside its own."""

from anaphor.report.wong.sizes import SPLIT_NAMES, sizes_table

TABLE7 = sizes_table(
    "Table 7: Sentences and document lengths, with an external test set",
    {**SPLIT_NAMES, "external": "External test"},
    "External test: what is left of it without the sentences of the training and validation sets. "
    "The paper's is that of Voita et al. (2018).",
)
