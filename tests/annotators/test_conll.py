import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.annotators.conll.documents import format_conll, read_conll
from anaphor.annotators.conll.files import conll_files, split_files
from anaphor.annotators.conll.sentences import infer_sentences
from anaphor.core.errors import AnaphorError

SENTENCES = [["Ann", "lost", "her", "keys", "."], ["She", "found", "them", "."]]
CLUSTERS = [[(0, 1), (2, 3), (5, 6)], [(2, 4), (7, 8)]]

CONLL_2012 = """\
#begin document (nw/keys); part 002
nw/keys  2  0  Ann    NNP   (TOP(S(NP*)  -  -  -  -  (PERSON)  (ARG0*)  (4)
nw/keys  2  1  lost   VBD   (VP*         -  -  -  -  *         (V*)     -
nw/keys  2  2  her    PRP$  (NP*         -  -  -  -  *         (ARG1*   (9|(4)
nw/keys  2  3  keys   NNS   *))          -  -  -  -  *         *)       9)
nw/keys  2  4  .      .     *))          -  -  -  -  *         *        -

nw/keys  2  0  She    PRP   *  -  -  -  -  *  (4)
nw/keys  2  1  found  VBD   *  -  -  -  -  *  -
nw/keys  2  2  them   PRP   *  -  -  -  -  *  (9)
nw/keys  2  3  .      .     *  -  -  -  -  *  -

#end document
"""
THREE_COLUMNS = (
    "# begin document \n0\tAnn\t(1)\n1\tlost\t_\n2\ther\t(2(1)\n3\tkeys\t2)\n4\t.\t_\n"
    "5\tShe\t(1)\n6\tfound\t_\n7\tthem\t(2)\n8\t.\t_\n# end document\n"
)


def conllu(*rows):
    """Each row is a comment, a blank line, or `ID FORM MISC`."""
    lines = []
    for row in rows:
        if row[:1].isdigit():
            index, form, misc = row.split()
            row = "\t".join([index, form, *"_" * 7, misc])
        lines.append(row + "\n")
    return "".join(lines)


CONLLU = conllu(
    "# newdoc id = keys",
    "1 Ann Entity=(e1-person-1)",
    "2 lost _",
    "3 her Entity=(e2-object-2(e1-person-1)",
    "4 keys Entity=e2)|SpaceAfter=No",
    "5 . _",
    "",
    "# text = She found'em.",
    "1 She Entity=(e1-person-1)",
    "1.1 she Entity=(e1-person-1)",
    "2-3 found'em _",
    "2 found _",
    "3 them Entity=(e2-object-1)",
    "4 . _",
    "",
)
LAYOUTS = pytest.mark.parametrize(
    "text", [CONLL_2012, THREE_COLUMNS, CONLLU], ids=["2012", "three", "conllu"]
)


def read(folder, text, name="story.conll"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return list(read_conll(folder / name))


@LAYOUTS
def test_every_layout_gives_the_same_words_and_clusters(tmp_path, text):
    (document,) = read(tmp_path, text)
    assert document.passage.sentences == SENTENCES
    assert document.clusters == CLUSTERS


@LAYOUTS
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: "\n\n" + text.replace("\n", " \t\n") + "\n\n",
        lambda text: text.rstrip(),
    ],
    ids=["windows", "utf-16", "gzip", "padded", "no last newline"],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, text, save):
    (document,) = read(tmp_path, save(text))
    assert (document.passage.sentences, document.clusters) == (SENTENCES, CLUSTERS)


def test_ids_come_from_headers_or_else_from_the_file(tmp_path):
    documents = read(tmp_path, THREE_COLUMNS + CONLL_2012 + CONLLU + THREE_COLUMNS)
    assert [d.passage.id for d in documents] == ["story", "nw/keys:2", "keys", "story-4"]


def test_an_empty_file_is_reported(tmp_path, caplog):
    assert read(tmp_path, "") == []
    assert "story.conll holds no document" in caplog.text


def test_a_broken_mention_runs_from_its_first_part_to_its_last(tmp_path):
    text = conllu(
        "1 a Entity=(e1[1/2]-thing)", "2 b _", "3 c Entity=(e1[2/2]", "4 d Entity=e1[2/2])"
    )
    assert read(tmp_path, text)[0].clusters == [[(0, 4)]]


def test_a_hash_in_the_first_column_can_be_a_word(tmp_path):
    (document,) = read(tmp_path, "# a comment\n#\t(1\nseven\t1)\n#\t-\n")
    assert (document.passage.tokens, document.clusters) == (["#", "seven", "#"], [[(0, 2)]])


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("keys\t2)", "keys\t_", "never closes", 4),
        ("(2(1)", "(1)", "never opened", 5),
        ("lost\t_", "lost\tVERB", "not a coreference cell", 3),
        ("1\tlost\t_", "lost\t_", "2 column", 3),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, cause, line):
    with pytest.raises(AnaphorError, match=cause) as raised:
        read(tmp_path, THREE_COLUMNS.replace(old, new))
    assert raised.value.line == line


@LAYOUTS
@given(
    entity_of=st.dictionaries(st.tuples(st.integers(0, 8), st.integers(1, 4)), st.integers(0, 3))
)
def test_written_clusters_read_back_on_the_same_lines(tmp_path_factory, text, entity_of):
    by_entity = {}
    for (start, length), entity in sorted(entity_of.items()):
        cluster, end = by_entity.setdefault(entity, []), start + length
        # Brackets cannot tell two crossing mentions of one entity from two nested ones.
        if end <= 9 and not any(first < start < last - 1 < end - 1 for first, last in cluster):
            cluster.append((start, end))
    clusters = sorted(filter(None, by_entity.values()))
    folder = tmp_path_factory.mktemp("written")
    written = format_conll(read(folder, text)[0], clusters)
    (document,) = read(folder, written)
    assert (document.passage.sentences, document.clusters) == (SENTENCES, clusters)
    assert written.count("\n") == text.count("\n")


def test_writing_changes_nothing_but_the_clusters(tmp_path):
    written = format_conll(read(tmp_path, CONLLU)[0], [[(2, 4), (7, 8)]])
    assert conllu("3 her Entity=(1", "4 keys Entity=1)|SpaceAfter=No") in written
    assert written.count("Entity=") == 3
    written = format_conll(read(tmp_path, CONLL_2012)[0], [])
    assert [line.split()[:-1] for line in written.split("\n")] == [
        line.split()[:-1] for line in CONLL_2012.split("\n")
    ]


def test_inferred_sentences_keep_their_closing_quotes():
    sentences = ['He said " Go ! "', '" Why ? ! "', "( No . )", "Then"]
    tokens = " ".join(sentences).split()
    assert [" ".join(sentence) for sentence in infer_sentences(tokens)] == sentences


def test_folders_and_splits_choose_files(tmp_path, caplog):
    (tmp_path / "deep").mkdir()
    for name in ("b.conllu.gz", "deep/a.v4_gold_conll", "notes.txt", "._b.conll"):
        (tmp_path / name).touch()
    splits = tmp_path / "splits.md"
    splits.write_text("# Splits\n\n## dev\n\n  * a\n  * gone\n\n## train\n- b\n")
    assert conll_files(tmp_path) == [tmp_path / "b.conllu.gz", tmp_path / "deep/a.v4_gold_conll"]
    assert split_files(tmp_path, splits, "dev") == [tmp_path / "deep/a.v4_gold_conll"]
    assert "1 of the 2 documents" in caplog.text
    with pytest.raises(AnaphorError, match="Did you mean 'train'"):
        split_files(tmp_path, splits, "trian")


def test_ontogum_has_the_same_clusters_in_both_its_formats(shared_data):
    gum = shared_data / "ontogum"
    short, full = (
        list(read_conll(split_files(gum / layout, gum / "splits.md", "dev")))
        for layout in ("conll", "conllu")
    )
    assert len(short) == 30
    # Lengths, not words: one `|` of the CoNLL-U files is an empty cell in the short ones.
    assert [(d.passage.id, len(d.passage.tokens), d.clusters) for d in short] == [
        (d.passage.id, len(d.passage.tokens), d.clusters) for d in full
    ]


@pytest.mark.parametrize("row", ["{}\t{}\n", "7 0 0 {} NN * - - - {}\n"])
def test_rows_that_look_like_comments_or_conllu(tmp_path, row):
    cells = [("#tag", "(1)"), ("is", "-"), ("it", "(1)")]
    (document,) = read(tmp_path, "".join(row.format(*cell) for cell in cells))
    assert list(document.passage.tokens) == ["#tag", "is", "it"]
    assert document.clusters == [[(0, 1), (2, 3)]]
