import pydantic
import pytest

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.sources import Download, Source, read_source

validate = pydantic.TypeAdapter(Source).validate_python
URL = "https://example.org/data/"


@pytest.fixture
def ids(tmp_path):
    path = tmp_path / "t.tsv"
    path.write_text("doc\ten\tde\n" + "".join(f"d{n}\ta\tA\n" for n in range(4100)))

    def read(src="en", tgt="de", **options):
        return {d.id for d in read_source(Source(("t",), **options), [path], src, tgt)}

    return read


def test_a_source_as_an_experiment_writes_it():
    source = validate({"files": ["local.en", {"url": URL, "name": "c/x.de"}]})
    assert source.files == ("local.en", Download(URL, "c/x.de"))
    assert source.files[1].address == f"{URL}x.de"
    with pytest.raises(pydantic.ValidationError, match="fromat"):
        validate({"files": ["x"], "fromat": "tmx"})


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"files": []}, "no files"),
        ({"format": "txm"}, "Did you mean 'tmx'"),
        ({"part": "vaild"}, "Did you mean 'valid'"),
        ({"columns": ["en"]}, "1 column"),
        ({"max_sentences": 0}, "Give 1 or more"),
        ({"files": [{"url": "file:///x", "name": "x"}]}, "not an http"),
        ({"files": [{"url": URL, "name": "../x"}]}, "inside the cache"),
        ({"files": [{"url": URL, "name": "x", "sha256": "abc"}]}, "64 hexadecimal"),
    ],
)
def test_mistakes_are_refused(fields, message):
    with pytest.raises(AnaphorError, match=message):
        validate({"files": ["x"], **fields})


def test_an_option_of_another_format_is_refused(ids):
    with pytest.raises(AnaphorError, match="`wong_filter` has no meaning"):
        ids(wong_filter=True)


def test_wongs_parts_divide_the_documents(ids):
    shares = {"train": 3200, "held-out": 800, "valid": 40, "test": 60}
    parts = {part: ids(part=part) for part in shares}
    assert sum(map(len, parts.values())) == len(set().union(*parts.values())) == 4100
    for part, expected in shares.items():
        assert len(parts[part]) == pytest.approx(expected, abs=3 * expected**0.5)
    assert ids("de", "en", part="test") == parts["test"]


def test_a_sample_comes_from_all_over_its_part(ids):
    sample = ids(part="train", max_sentences=50)
    assert len(sample) == 50
    assert sample < ids(part="train")
    assert max(int(name[1:]) for name in sample) > 2000


def read_shouting(reading):
    for file in reading.files:
        lines = list(file.lines())
        yield Document("", [])
        yield Document("own", lines, [line.upper() for line in lines])


def test_a_reader_of_ones_own(tmp_path):
    (tmp_path / "x").write_text("a\n")
    source = Source(("x",), format=f"{__name__}:read_shouting")
    assert list(read_source(source, [tmp_path / "x"], "en", "de")) == [
        Document("own", ["a"], ["A"])
    ]


def test_documents_are_chosen_or_left_out_by_id(ids):
    held_out = ids(only=("d7", "d9"))
    assert held_out == {"d7", "d9"} == ids() - ids(without=("d7", "d9"))
    with pytest.raises(AnaphorError, match="there is no document '7'"):
        ids(without=("d9", 7))
    with pytest.raises(AnaphorError, match="chosen in two ways"):
        ids(only=("d7",), part="train")
