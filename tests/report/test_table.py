import csv
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anaphor.report.csv_files import csv_text
from anaphor.report.escaping import latex
from anaphor.report.table import Cell, Table

AWKWARD = r"=cmd|<script>_50% $x$ \y"


def saved(table, folder):
    files = {suffix: folder / f"table.{suffix}" for suffix in ("csv", "md", "tex")}
    table.save(files)
    return {suffix: path.read_text() for suffix, path in files.items()}


def test_text_stays_text_in_every_format(tmp_path):
    cells = [
        Cell(AWKWARD, "BLEU", "-1.50", {"system": AWKWARD, "value": -1.5}, best=True, mark="↑"),
        Cell("b", "BLEU", "n/a", {"system": "b", "value": "n/a"}),
    ]
    texts = saved(Table("Table 9: Title", "System", cells, [AWKWARD]), tmp_path)

    assert list(csv.reader(texts["csv"].splitlines()))[1] == [f"'{AWKWARD}", "-1.5"]
    assert r"| =cmd\|\<script>\_50% \$x\$ \\y | **-1.50** ↑ |" in texts["md"]
    escaped = r"=cmd\textbar{}\textless{}script\textgreater{}\_50\% \$x\$ \textbackslash{}y"
    assert escaped + r" & \textbf{-1.50}\rlap{$\uparrow$} \\" in texts["tex"]
    assert escaped in texts["tex"].splitlines()


@given(st.text('a ,"\r\n\u2028é'))
def test_any_text_comes_back_from_its_field(text):
    written = csv_text([{"value": f"x{text}", "next": 1}])
    lines = [f"{line}\n" for line in written.split("\n")[:-1]]
    assert list(csv.reader(lines)) == [["value", "next"], [f"x{text}", "1"]]


def test_a_line_break_in_a_sentence_does_not_break_its_row():
    table = Table("T", "", [Cell("Source", "Text", "a\rb\u2028c\fd", {})], [], prose=True)
    assert "| Source | a b c d |" in table.to_markdown()
    assert r"Source & a b c d \\" in table.to_latex()


def test_greek_words_stay_words():
    assert latex("α = 2, βάση") == r"$\alpha$ = 2, βάση"


def test_sections_get_headings_and_holes_get_dashes():
    places = [("de", "Doc", "A"), ("de", "Coref", "B"), ("de", "Coref", "A"), ("ru", "Doc", "B")]
    cells = [Cell(row, column, column.lower(), {}, section=part) for part, row, column in places]
    rows = Table("T", "System", cells, []).to_markdown().splitlines()[4:]
    assert ["".join(row.split()) for row in rows if row] == [
        "|*de*|||",
        "|Doc|a|–|",
        "|Coref|a|b|",
        "|*ru*|||",
        "|Doc|–|b|",
    ]


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs LaTeX")
@pytest.mark.parametrize("prose", [False, True])
def test_latex_prints_what_it_was_given(prose, tmp_path):
    texts = [AWKWARD, "*a", "[b]", "c--d '\"'", "#1 & {e} ~f"]
    cells = [Cell(text, "Text", text, {}, section=text[0]) for text in texts]
    cells.append(Cell("long", "Text", "word " * 8, {}))
    saved(Table("Table 5: Title", "", cells, [AWKWARD], prose), tmp_path)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern}"
        r"\usepackage{booktabs,graphicx,tabularx}\begin{document}\input{table}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], text=True)
    assert [printed.count(text) for text in texts] == [3, 2, 2, 2, 2]
