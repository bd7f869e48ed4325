import pytest

from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.engines.engine import Engine
from anaphor.engines.options import Options
from anaphor.stages import own_engine


class Mortal(Engine):
    src = tgt = None

    def __init__(self, fatal=None):
        self.fatal, self.seen = fatal, []

    def translate(self, documents):
        for document in documents:
            if document.id == self.fatal:
                raise KeyboardInterrupt
            self.seen.append(document.id)
            yield from (document.src[number].upper() for number in document.scored)


@pytest.mark.parametrize(("weights", "again"), [("old", "cde"), ("new", "abcde")])
def test_a_killed_row_goes_on_unless_its_model_has_changed(tmp_path, monkeypatch, weights, again):
    monkeypatch.setattr(own_engine, "_PART_SENTENCES", 2)
    model, documents, output = (tmp_path / name for name in ("model", "documents", "test.txt"))
    write_documents(documents, [Document(name, [name], [name]) for name in "abcde"])
    job = Options(str(model)), str(documents), str(output)
    model.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        own_engine.translate_with(Mortal(fatal="d"), *job)
    model.write_text(weights)
    own_engine.translate_with(engine := Mortal(), *job)
    assert engine.seen == [*again] and output.read_text().split() == [*"ABCDE"]
