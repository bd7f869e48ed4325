import csv

from anaphor.report.table import Cell, Table

HOSTILE = r"=cmd|<script>_50% $x$ \y"


def test_text_stays_text_in_every_format(tmp_path):
    cells = [
        Cell(HOSTILE, "BLEU", "-1.50", {"system": HOSTILE, "value": -1.5}, best=True, mark="↑"),
        Cell("b", "BLEU", "n/a", {"system": "b", "value": "n/a"}),
    ]
    files = {suffix: tmp_path / suffix for suffix in ("csv", "md", "tex")}
    Table("Table 9: Title", "System", cells, [HOSTILE]).save(files)

    assert list(csv.reader(files["csv"].read_text().splitlines()))[1] == [f"'{HOSTILE}", "-1.5"]
    assert r"| =cmd\|\<script>\_50% \$x\$ \\y | **-1.50** ↑ |" in files["md"].read_text()
    escaped = r"=cmd\textbar{}\textless{}script\textgreater{}\_50\% \$x\$ \textbackslash{}y"
    assert escaped + r" & \textbf{-1.50}$\uparrow$ \\" in files["tex"].read_text()
    assert rf"\caption{{Title. {escaped}}}" in files["tex"].read_text()
