import csv

import matplotlib
import pytest

from anaphor.report.plots import Plot, no_figure
from anaphor.report.table import Cell


@pytest.fixture
def files(tmp_path):
    return {suffix: tmp_path / f"figure.{suffix}" for suffix in ("pdf", "png", "csv")}


# matplotlib warns of each character that none of the fonts has.
@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("bars", [False, True])
def test_every_script_has_a_font_and_no_text_is_mathematics(bars, files):
    names = [
        "моей командой",
        "这们 日本語です 한국어",
        "chúng tôi β",
        r"=_50% $\nothing{$ <script>",
    ]
    point = {"setting": 1, "value": 2.5}
    cells = [Cell(name, "known", "2.5", {"system": name, **point}, mark="↑") for name in names]
    cells.append(Cell(names[0], "unknown", "n/a", {"system": "none"}))
    with matplotlib.rc_context({"text.usetex": True}):
        Plot(names[3], names[0], names[1], cells, names, bars).save(files)

    rows = list(csv.DictReader(files["csv"].read_text().splitlines()))
    assert [row["system"] for row in rows] == [*names[:3], f"'{names[3]}", "none"]
    assert b"NotoSansCJK" in files["pdf"].read_bytes()
    assert files["png"].read_bytes().startswith(b"\x89PNG")


def test_a_figure_that_cannot_be_had_still_has_its_three_files(files):
    no_figure("Title", [{"value": "n/a", "note": "why"}], ["n/a: why."]).save(files)

    assert files["csv"].read_text() == "value,note\nn/a,why\n"
    assert files["png"].read_bytes().startswith(b"\x89PNG")
    assert b"/Type3" not in files["pdf"].read_bytes()
