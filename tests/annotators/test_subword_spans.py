import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.loading import load_annotator
from anaphor.annotators.subword_spans import locate_mentions
from anaphor.annotators.windows import annotate_windows, read_shards
from anaphor.core.documents import Document
from anaphor.core.settings import AnnotationSettings, SubwordSettings, WindowSettings
from anaphor.corpus.stored import write_documents
from anaphor.data.encoding import encode_documents
from anaphor.data.windows import WindowSet
from anaphor.stages.annotate import annotate_shard
from anaphor.stages.tokenize import tokenize_side
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import TokenizedDocument, read_tokens
from anaphor.text.tokenizers.registry import load_tokenizer

ENGLISH = load_tokenizer("en")
STORY = ["Laura bought a lamp.", "The shoes are dirty.", "She likes the lamp.", "It is old."]
VOCABULARY = Vocabulary.learn(SubwordSettings(20), lambda: ENGLISH.tokenize(STORY * 2), list)

PARTS = [
    "lamp",
    "Laura",
    "'s",
    ",",
    "@@",
    "_eos",
    "größte",
    "灯",
    "🙂",
    " ",
    " ",
    "  ",
    "\t",
    "\xa0",
]
lines = st.lists(st.sampled_from(PARTS), max_size=8).map("".join)


@given(st.lists(lines, min_size=1, max_size=5), st.integers(1, 4), st.randoms())
def test_spans_cover_the_same_characters_before_and_after_bpe(texts, size, draw):
    document = TokenizedDocument("d", ENGLISH.tokenize(texts))
    clusters, expected = [], []
    window = WindowSettings(size, ahead=draw.randrange(size))
    for first, stop in document.windows(window):
        cluster, before = [], 0
        for sentence in document.sentences[first:stop]:
            if words := sentence.offsets:
                start = draw.randrange(len(words))
                end = draw.randint(start + 1, len(words))
                cluster.append((before + start, before + end))
                expected.append(sentence.text[words[start][0] : words[end - 1][1]])
            before += len(words)
        clusters.append([cluster])

    mentions = locate_mentions(
        document, clusters, VOCABULARY.src, window, AnnotationSettings(max_span=1000)
    )
    windows = WindowSet(encode_documents(VOCABULARY, [document]), mentions, window)
    batch = windows.batch(np.arange(len(texts)))
    found = [batch.src[row, start:end].tolist() for row, start, end, _ in batch.mentions]
    assert [VOCABULARY.src.decode(ids) for ids in found] == [" ".join(t.split()) for t in expected]


def test_long_spans_and_those_that_leave_a_sentence_are_dropped_and_counted():
    document = TokenizedDocument("d", ENGLISH.tokenize(["a b c d", "a b"]), context=1)
    clusters = [[(0, 1), (0, 4), (3, 5), (4, 5)], [(1, 2), (5, 6)]]
    mentions = locate_mentions(
        document,
        [clusters],
        VOCABULARY.src,
        WindowSettings(2),
        AnnotationSettings(max_clusters=1, max_span=3),
    )
    assert mentions["spans"][:, [0, 1, 3]].tolist() == [[1, 0, 0], [0, 0, 0]]
    assert [mentions[name].tolist() for name in ("counts", "dropped", "clusters")] == [
        [2],
        [2],
        [2],
    ]


def test_both_scopes_find_the_clusters_of_a_window():
    rules, document = (
        load_annotator("rules", "en", None, "cpu"),
        TokenizedDocument("d", ENGLISH.tokenize(STORY)),
    )
    for scope in ("window", "document"):
        (windows,) = annotate_windows(rules, [document], WindowSettings(2), scope)
        assert windows == [[], [], [], [[(2, 4), (5, 6)]]]


def test_shards_together_give_what_one_job_gives(tmp_path):
    documents, tokens = str(tmp_path / "documents"), str(tmp_path / "tokens")
    write_documents(documents, [Document(str(n), STORY[n % 3 :], STORY[n % 3 :]) for n in range(7)])
    tokenize_side(documents, "src", "en", "spacy", tokens)
    rules, shards = load_annotator("rules", "en", None, "cpu"), [str(tmp_path / n) for n in "abc"]
    for number, shard in enumerate(shards):
        annotate_shard(rules, tokens, number, len(shards), WindowSettings(4), "window", shard)
    merged = [
        [[[*map(tuple, c)] for c in window] for window in each] for each in read_shards(shards)
    ]
    assert merged == annotate_windows(rules, list(read_tokens(tokens)), WindowSettings(4), "window")
