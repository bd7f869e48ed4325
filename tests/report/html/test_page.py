import hashlib
import json
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from anaphor.core.atomic import write_text
from anaphor.core.documents import Sentence
from anaphor.report.html import browser, sentences
from anaphor.report.html.curves import MOST_POINTS
from anaphor.report.html.exhibits import table_exhibit
from anaphor.report.html.origin import code_version, job_seconds
from anaphor.report.html.page import REPORT
from anaphor.report.html.privacy import without_paths
from anaphor.report.table import Cell, Table
from anaphor.report.targets import load_plan


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data.strip())


def html_of(page):
    page.save({"html": "report.html"})
    return Path("report.html").read_text("utf-8")


def test_markup_in_corpus_text_stays_text(page, markup):
    parsed = Parsed(html_of(page))
    names = [tag for tag, _ in parsed.tags]
    assert (names.count("script"), names.count("img")) == (3, 1)
    assert parsed.texts.count(markup) == 4
    (sample,) = json.loads(next(text for text in parsed.texts if text.startswith('[{"corpus"')))
    assert sample["rows"][2]["outputs"] == [markup] * 2


def test_every_address_points_into_the_page(page):
    tags = [attributes for _, attributes in Parsed(html_of(page)).tags]
    anchors = {f"#{each['id']}" for each in tags if "id" in each}
    addresses = {each[name] for each in tags for name in ("href", "src") if name in each}
    assert "#table3" in addresses
    assert {each.partition("?")[0] for each in addresses if not each.startswith("data:")} <= anchors


def test_a_published_value_of_another_corpus_is_marked(page):
    texts = [text for text in Parsed(html_of(page)).texts if text]
    assert texts[texts.index("12.34") + 1] == "≠ 21.54"
    assert "0.0010 to 2.00" in texts


def test_a_caveat_on_a_metric_stands_only_under_a_table_that_has_it(plan, page):
    assert "1.14 BLEU" in html_of(page) and "wmt20-comet-da" not in html_of(page)
    table = Table("", "", [Cell("Base Doc", "COMET", "70.00", {"metric": "comet"})], [])
    comet, _ = table_exhibit(plan, "table3", table)["caveats"]
    assert "wmt20-comet-da" in comet


def test_the_page_names_no_folder_of_this_machine(page, tmp_path):
    html = html_of(page)
    assert tmp_path.name not in html
    assert "…/a.tsv" in html
    assert "model:…/comet.ckpt|n:1" in html


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("there is no file '/home/me/x.en'", "there is no file '…/x.en'"),
        ("~/data/x and ../../me/y", "…/x and …/y"),
        ("https://me:key@example.org/a/b.zip?token=1 failed", "https://example.org/a/b.zip failed"),
        ("n/a: model:facebook/mbart|tok:13a, 1 / 2", "n/a: model:facebook/mbart|tok:13a, 1 / 2"),
    ],
)
def test_paths_and_keys_are_cut_from_messages(text, shown):
    assert without_paths(text) == shown


def test_a_sentence_comes_with_its_window_clusters_and_translations(page):
    (sample,) = page.contents["samples"]
    row, after_the_edge = sample["rows"][1], sample["rows"][3]
    assert row["before"] == [("A lamp", 1), (" .", 0)]
    assert row["source"] == [("It", 1), (" shines .", 0)]
    assert row["references"] == ["Sie glänzt ."]
    assert row["outputs"] == ["Es glänzt .", "Sie glänzt ."]
    assert after_the_edge["before"] == [("Unscored", 0)]
    assert after_the_edge["after"] == [("Nummer 1", 0)]


def test_a_corpus_without_clusters_is_shown_plain(plan, page, monkeypatch):
    monkeypatch.setattr(plan.why_no, "clusters", lambda _: "no annotator reads this language")
    (sample,) = sentences.sentence_samples(
        plan, sentences.comparisons(plan), page.contents["colours"]
    )
    assert (len(sample["rows"]), sample["rows"][1]["source"]) == (12, [("It shines .", 0)])
    assert not [path for path in REPORT.needs(plan) if "clusters" in path]


def test_the_report_declares_what_the_browser_reads(plan):
    written = {str(path) for path in Path("results").rglob("*.*") if path.name != "metrics.jsonl"}
    assert {*REPORT.needs(plan)} == written


def test_the_inner_of_nested_mentions_shows():
    window = [Sentence("her dog", [(0, 3), (4, 7)]), Sentence("", []), Sentence("it", [(0, 2)])]
    pieces = sentences.mark_clusters(window, [[(0, 1)], [(0, 2), (2, 3)]])
    assert pieces == [[("her", 1), (" dog", 2)], [], [("it", 2)]]


def test_sentences_are_limited_in_number_and_length(plan, page, monkeypatch):
    monkeypatch.setattr(sentences, "MOST_SENTENCES", 2)
    monkeypatch.setattr(browser, "MOST_CHARACTERS", 4)
    (sample,) = sentences.sentence_samples(
        plan, sentences.comparisons(plan), page.contents["colours"]
    )
    assert (len(sample["rows"]), sample["total"]) == (2, 12)
    assert sample["rows"][1]["before"] == [("A la", 1), ("…", 0)]
    assert sample["rows"][1]["outputs"][0] == "Es g…"


def test_a_long_curve_is_thinned_and_keeps_its_ends(page):
    first, _ = page.contents["curves"]["toy-en-de"]
    points = first["losses"]["translation, validation set"]
    assert len(points) == MOST_POINTS
    assert (points[0], points[-1]) == ((1, 1), (1000, 0.001))


def test_the_checksum_is_that_of_the_documents(plan, page):
    digest = hashlib.sha256(Path(plan.paths.documents("toy-en-de", "test")).read_bytes())
    assert page.contents["origin"]["checksums"] == {
        "toy-en-de, test": f"sha256 {digest.hexdigest()}"
    }


def test_jobs_are_summed_by_kind(tmp_path):
    rows = {"a/x/train": "2.5\t0", "b/y/train": "4\t0", "a/x/decode.test": "9\t0", "a/cut": ""}
    for job, row in rows.items():
        write_text(tmp_path / f"{job}.tsv", f"s\th:m:s\n{row}")
    assert [*job_seconds(tmp_path).items()] == [("decode", [9]), ("train", [2.5, 4])]


def test_only_a_change_outside_results_makes_a_checkout_dirty(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--no-gpg-sign", "--allow-empty", "-m", "a"], check=True)
    write_text(tmp_path / "results" / "table.csv", "")
    assert code_version(tmp_path).endswith(", clean")
    write_text(tmp_path / "installed" / "code.py", "")
    assert code_version(tmp_path).endswith("with uncommitted changes")
    assert code_version(tmp_path / "installed").startswith("anaphor 0.")


def test_the_page_says_what_its_intervals_cover_and_whose_model_it_shows(page, page_of):
    seeded = html_of(page_of(load_plan({"experiment": "toy.yaml", "seeds": "1,2"})))
    assert "means over seeds 1, 2." in seeded
    assert seeded.count("This shows seed 1 alone.") == 3  # the changes, sentences and curves
    assert "not training seeds" not in seeded
    assert "not training seeds" in html_of(page)
    assert "This shows seed" not in html_of(page)
