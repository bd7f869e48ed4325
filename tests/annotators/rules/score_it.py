"""Scores the links of "it" in a response against a key, both CoNLL files of the same documents.

    python tests/annotators/rules/score_it.py KEY RESPONSE

An "it" is linked if its cluster has an earlier mention. The link is right if the nearest of them,
with exactly its span, is in the key's cluster of that "it". Links to nouns are scored in the same
way, but pass over earlier pronouns.
"""

import sys

from anaphor.annotators.conll.documents import read_conll

PRONOUNS = ("it", "its", "itself", "this", "that")


def links(words, clusters, passed_over):
    found = {}
    for cluster in clusters:
        nearest = None
        for start, end in sorted(cluster):
            text = " ".join(words[start:end]).lower()
            if text == "it" and nearest:
                found[start, end] = nearest
            if text not in passed_over:
                nearest = start, end
    return found


def score_it(keys, responses, passed_over=()):
    """Return precision, recall and F1 in percent, for documents and a list of clusters for each."""
    right = produced = expected = 0
    for key, clusters in zip(keys, responses, strict=True):
        words = key.passage.tokens
        gold, found = links(words, key.clusters, passed_over), links(words, clusters, passed_over)
        cluster_of = {span: cluster for cluster in key.clusters for span in cluster}
        right += sum(it in gold and nearest in cluster_of[it] for it, nearest in found.items())
        produced, expected = produced + len(found), expected + len(gold)
    return 100 * right / produced, 100 * right / expected, 200 * right / (produced + expected)


if __name__ == "__main__":
    keys = list(read_conll(sys.argv[1]))
    responses = [document.clusters for document in read_conll(sys.argv[2])]
    print(f"{'':15}{'P':>6}{'R':>6}{'F1':>6}")
    for name, passed_over in (("links", ()), ("links to nouns", PRONOUNS)):
        scores = score_it(keys, responses, passed_over)
        print(f"{name:15}" + "".join(f"{score:6.1f}" for score in scores))
