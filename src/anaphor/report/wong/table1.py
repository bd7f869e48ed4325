"""Table 1 of Wong et al.: the size of each corpus, and the length of its documents."""

from anaphor.report.wong.sizes import SPLIT_NAMES, sizes_table

TABLE1 = sizes_table("Table 1: Sentences and document lengths", SPLIT_NAMES)
