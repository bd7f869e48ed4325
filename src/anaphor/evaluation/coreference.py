"""Scoring coreference: clusters against clusters, or a response file against its key.

The arithmetic lives with the annotators, because `s2e` chooses its best epoch by it.
"""

import logging
from collections.abc import Iterator

from anaphor.annotators.conll.documents import ConllDocument, read_conll
from anaphor.annotators.conll.files import Paths
from anaphor.annotators.conll.metrics import (
    CoreferenceScores,
    coreference_counts,
    coreference_scores,
)
from anaphor.core.documents import Clusters
from anaphor.core.errors import AnaphorError

log = logging.getLogger(__name__)


def score_conll(key: Paths, response: Paths) -> CoreferenceScores:
    """Score the documents of `response` against those of `key`; each is files or folders."""
    pairs = _pair_clusters(_read_some(key, "key"), _read_some(response, "response"))
    return coreference_scores(coreference_counts(*pair) for pair in pairs)


def _read_some(paths: Paths, role: str) -> list[ConllDocument]:
    if documents := list(read_conll(paths)):
        return documents
    raise AnaphorError(f"the {role} holds no document", "Check that it is a CoNLL file")


def _pair_clusters(
    keys: list[ConllDocument], responses: list[ConllDocument]
) -> Iterator[tuple[Clusters, Clusters]]:
    """Pair documents by id or, where one side's headers name none, by their order."""
    key_ids = {key.passage.id for key in keys}
    strangers = [response for response in responses if response.passage.id not in key_ids]
    both_named = any(key.named for key in keys) and any(found.named for found in responses)
    if not strangers:
        by_id = _by_id(responses)
        pairs = [(key, by_id.get(name)) for name, key in _by_id(keys).items()]
    elif not both_named and len(keys) == len(responses):
        pairs = list(zip(keys, responses, strict=True))
    else:
        raise AnaphorError(
            f"the key has no document '{strangers[0].passage.id}' "
            f"(it holds {len(keys)}, and the response {len(responses)})",
            "Give both the same documents",
            strangers[0].path,
            strangers[0].first_line,
        )
    if missing := [key.passage.id for key, response in pairs if response is None]:
        log.warning(
            "the response lacks %d document(s), such as %s; their mentions count as missed",
            *(len(missing), missing[0]),
        )
    for key, response in pairs:
        if response:
            _check_lined_up(key, response)
        yield key.clusters, response.clusters if response else []


def _by_id(documents: list[ConllDocument]) -> dict[str, ConllDocument]:
    by_id: dict[str, ConllDocument] = {}
    for document in documents:
        first = by_id.setdefault(document.passage.id, document)
        if first is not document:
            raise AnaphorError(
                f"document '{document.passage.id}' is also at {first.path}:{first.first_line}",
                "Keep one of the two, or rename one",
                document.path,
                document.first_line,
            )
    return by_id


def _check_lined_up(key: ConllDocument, response: ConllDocument) -> None:
    expected, found = len(key.passage.tokens), len(response.passage.tokens)
    if expected != found:
        raise AnaphorError(
            f"this document has {found} words, and the key's '{key.passage.id}' has {expected}",
            "Annotate the key's own words, so that the lines match",
            response.path,
            response.first_line,
        )
