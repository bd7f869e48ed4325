import pytest

from anaphor.corpus.sources import Source, read_source


@pytest.fixture
def read(tmp_path):
    """Write {name: content}, and return (id, src, tgt) of each document in those files."""

    def write_and_read(files, paths=None, src="en", tgt="de", **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        local = [str(tmp_path / name) for name in paths or files]
        documents = read_source(Source(tuple(local), **options), local, src, tgt)
        return [(document.id, document.src, document.tgt) for document in documents]

    return write_and_read
