from anaphor.core.documents import Document
from anaphor.corpus.plain import read_plain_documents


def test_blank_lines_end_documents(tmp_path):
    (tmp_path / "text").write_text("\nOne. Two.\n<d>\n \t\n\n Three _eos\n\n")
    assert list(read_plain_documents(tmp_path / "text")) == [
        Document("1", ["One. Two.", "<d>"]),
        Document("2", [" Three _eos"]),
    ]
