"""Clusters of words as spans of subwords: the `mentions` of a `WindowSet`."""

import logging
from collections.abc import Sequence

from anaphor.annotators.subword_spans import locate_mentions
from anaphor.annotators.windows import read_shards
from anaphor.core.settings import AnnotationSettings, WindowSettings
from anaphor.data.arrays import read_arrays, write_arrays
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import read_tokens

log = logging.getLogger(__name__)


def write_mentions(
    tokens: str,
    shards: Sequence[str],
    subwords: str,
    reach: WindowSettings,
    limits: AnnotationSettings,
    cohesion: bool,
    output: str,
) -> None:
    """With `cohesion`, the clusters are widened to chains of related words."""
    source = Vocabulary.load(subwords).src
    write_arrays(
        output,
        (
            locate_mentions(document, clusters, source, reach, limits, cohesion)
            for document, clusters in zip(read_tokens(tokens), read_shards(shards), strict=True)
        ),
    )
    written = read_arrays(output)
    if dropped := int(written["dropped"].sum()):
        log.info(
            f"{output}: kept {len(written['spans']):,} mentions, and dropped {dropped:,} that were "
            f"over {limits.max_span} subwords or left their sentence"
        )
