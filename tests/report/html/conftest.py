import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

from anaphor.annotators.windows import CLUSTERS
from anaphor.core.atomic import atomic_file, write_text
from anaphor.core.documents import Document
from anaphor.corpus.stored import write_documents
from anaphor.report.claims import vu
from anaphor.report.claims.claim import Finding
from anaphor.report.claims.evidence import Check
from anaphor.report.claims.rules import Estimate
from anaphor.report.html import page as report
from anaphor.report.table import Cell, Table
from anaphor.report.targets import load_plan
from anaphor.text.tokenized import TOKENS
from anaphor.training.history import METRICS_LOG

CORPUS = "toy-en-de"


@pytest.fixture(scope="module")
def chromium():
    """One for each module, since Playwright's event loop would get in the way of other tests."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the pages' behaviour is tested in Chromium, which is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def opened(chromium):
    """Open a page in a new tab. It must log nothing, and ask for nothing but itself."""

    @contextmanager
    def open_page(file, fragment="", width=1280):
        address, messages, requests = Path(file).resolve().as_uri(), [], []
        with chromium.new_page(viewport={"width": width, "height": 700}, offline=True) as tab:
            tab.on("console", lambda message: messages.append(message.text))
            tab.on("pageerror", lambda error: messages.append(str(error)))
            tab.on("request", lambda sent: requests.append(sent.url.partition("#")[0]))
            tab.set_default_timeout(15_000)
            tab.goto(address + fragment)
            yield tab
            assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert messages == []
        assert {url for url in requests if not url.startswith("data:")} == {address}

    return open_page


@pytest.fixture
def markup():
    return """</script><script>document.title="x"</script><!--<img/src=x.png>&amp;"""


@pytest.fixture
def plan(tmp_path, monkeypatch, markup):
    """Twelve test sentences in two documents. Two systems differ on the second sentence only."""
    monkeypatch.chdir(tmp_path)
    write_text(
        "toy.yaml",
        f"corpora: {{{CORPUS}: {{train: &s {{files: ['{tmp_path}/my data/a.tsv']}}, "
        "valid: *s, test: *s}}\nsystems: [base-sent, base-doc]\nwindow: {size: 2}",
    )
    plan = load_plan({"experiment": "toy.yaml"})
    paths, counting = plan.paths, [f"Nummer {number}" for number in range(9)]
    documents = [
        Document(markup, ["A lamp .", "It shines .", markup], ["Lampe .", "Sie glänzt .", markup]),
        Document("b", ["Unscored", *counting], ["Ohne", *counting], context=1),
    ]
    write_documents(paths.documents(CORPUS, "test"), documents)
    TOKENS.write_lines(paths.tokens(CORPUS, "test", "src"), map(tokenized, documents))
    CLUSTERS.write_lines(
        plan.cluster_shards(CORPUS, "test", plan.settings(CORPUS).window)[0],
        [{"windows": [[], [[[0, 2], [3, 4]]], []]}, {"windows": [[]] * 9}],
    )
    for system, pronoun in (("base-sent", "Es"), ("base-doc", "Sie")):
        lines = ["Lampe .", f"{pronoun} glänzt .", markup, *counting]
        write_text(paths.translations(CORPUS, system), "\n".join(lines) + "\n")
        history = [{"update": n, "valid": {"translation": 1 / n}} for n in range(1, 1001)]
        METRICS_LOG.write_lines(paths.curves(CORPUS, system), history)
    return plan


def tokenized(document):
    def offsets(text):
        spaces = [place for place, character in enumerate(text) if character == " "]
        return [0, *(edge for place in spaces for edge in (place, place + 1)), len(text)]

    sentences = [[text, offsets(text)] for text in document.src]
    return {"id": document.id, "context": document.context, "sentences": sentences}


@pytest.fixture
def page_of(markup, tmp_path, monkeypatch):
    """Gather a page from a made-up Table 3, Figure 1 and finding."""
    record = {"corpus": CORPUS, "system": "base-doc", "metric": "bleu", "value": 12.34}
    cells = [Cell("Base Doc", "BLEU", "12.34", record), Cell(markup, markup, markup, {})]
    table = Table("Table 3", "System", cells, [markup, f"COMET: model:{tmp_path}/comet.ckpt|n:1"])
    checks = [Check("BLEU", estimate=Estimate(1, 0.001, 2)), Check("chrF", missing=markup)]
    monkeypatch.setattr(report, "exhibits", lambda *_: ["table3", "figure1"])
    monkeypatch.setattr(report, "build_target", lambda *_: table)
    monkeypatch.setattr(report, "answers", lambda *_: [])
    monkeypatch.setattr(report, "examine", lambda claim, _: Finding(claim, {CORPUS: checks}))
    monkeypatch.setattr(vu, "CLAIMS", vu.CLAIMS[:1])

    def gather(plan):
        figure, runs = plan.paths.figure("figure1"), f"corpus,run\n{CORPUS},base-sent\n"
        with atomic_file(figure["png"]) as scratch:
            Image.new("RGB", (3200, 400), "grey").save(scratch, "png")
        write_text(plan.paths.table("table3")["csv"], runs)
        write_text(figure["csv"], runs.replace("sent", "doc"))
        return report.gather(plan)

    return gather


@pytest.fixture
def page(plan, page_of):
    return page_of(plan)
