import csv

import matplotlib
import pytest

from anaphor.report.plots import Plot, Point, no_figure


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
    points = [Point(name, 1, 2.5, {"system": name}, "known", "↑") for name in names]
    points.append(Point(names[0], 1, None, {"system": "none"}, "unknown"))
    with matplotlib.rc_context({"text.usetex": True}):
        Plot(names[3], names[0], names[1], points, names, bars).save(files)

    rows = list(csv.DictReader(files["csv"].read_text().splitlines()))
    assert [row["system"] for row in rows] == [*names[:3], f"'{names[3]}", "none"]
    assert b"NotoSansCJK" in files["pdf"].read_bytes()
    assert files["png"].read_bytes().startswith(b"\x89PNG")


def test_a_figure_that_cannot_be_had_still_has_its_three_files(files):
    no_figure("Title", [{"value": "n/a", "note": "why"}], ["n/a: why."]).save(files)

    assert files["csv"].read_text() == "value,note\nn/a,why\n"
    assert files["png"].read_bytes().startswith(b"\x89PNG")
    assert b"/Type3" not in files["pdf"].read_bytes()
