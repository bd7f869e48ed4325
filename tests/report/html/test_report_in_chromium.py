from pathlib import Path

import numpy as np
import yaml

from anaphor.core.atomic import write_text
from anaphor.evaluation.bleu import count_bleu
from anaphor.evaluation.metric import Segments
from anaphor.planning.targets import build_target, files_of
from anaphor.report.targets import load_plan
from anaphor.training.history import METRICS_LOG
from tests.report.html.reading import WIDTHS, texts
from tests.report.sound import SENTENCES, build_sound, find_target


def focused(tab):
    return tab.evaluate("document.activeElement.id || document.activeElement.textContent")


@WIDTHS
def test_searching_filtering_and_paging(opened, page, markup, width):
    page.save({"html": "report.html"})
    with opened("report.html", width=width) as tab:
        assert tab.title() == "toy: anaphor report"
        assert texts(tab, ".reference")[2] == markup
        assert tab.evaluate("document.images[0].naturalWidth") == 1600

        tab.locator(".pager").first.get_by_text("Next").click()
        tab.locator(".pager").last.get_by_text("Next").press("Enter")
        assert texts(tab, ".reference") == ["Nummer 7", "Nummer 8"]
        assert focused(tab) == "sentence-list"
        tab.fill("[name=search]", "NUMMER 3")
        assert texts(tab, ".reference") == ["Nummer 3"]
        assert "".join(texts(tab, ".reference strong")) == "Nummer 3"
        tab.fill("[name=search]", "shin")
        assert texts(tab, ".pager span")[0] == "No line matches"
        tab.fill("[name=search]", "shin*")
        tab.check("[name=differ]")
        assert texts(tab, ".sentence [data-cluster]") == ["A lamp", "It"]
        assert texts(tab, ".output") == ["Es glänzt .", "Sie glänzt ."]
        cluster = tab.locator("[data-cluster]").first
        assert cluster.evaluate("e => getComputedStyle(e).backgroundColor") == "rgba(0, 0, 0, 0)"

        tab.goto("about:blank")
        tab.go_back()
        assert tab.is_checked("[name=differ]") and tab.input_value("[name=search]") == "shin*"
        assert texts(tab, ".reference") == ["Sie glänzt ."]
        for summary in tab.locator("summary").all():
            summary.click()


@WIDTHS
def test_two_corpora_and_three_seeds_by_mouse_and_keyboard(opened, tmp_path, monkeypatch, width):
    monkeypatch.chdir(tmp_path)
    splits = {split: {"files": ["a.tsv"]} for split in ("train", "valid", "test")}
    experiment = {"corpora": dict.fromkeys(["a-en-de", "b-en-ru", "unused-en-fr"], splits)}
    experiment |= {"systems": ["base-sent", "base-doc", "trans-coref"], "metrics": ["bleu"]}
    write_text("a.tsv", "")
    write_text("two.yaml", yaml.safe_dump(experiment))
    plan = load_plan({"experiment": "two.yaml", "seeds": "1,2,3", "corpora": "a-en-de,b-en-ru"})
    random, references = np.random.default_rng(0), [f"{each} ist hier" for each in SENTENCES]
    for corpus in plan.corpora:
        for skill, listed in enumerate(plan.runs.listed(corpus)):
            for run in plan.seeds.runs(listed).values():
                lines = [e if random.random() < 0.3 * (skill + 1) else "Nein" for e in references]
                count_bleu(Segments(lines, references, "de")).save(plan.counts(run, "bleu"))
                history = [{"update": n, "valid": {"translation": n + skill}} for n in (1, 2, 3)]
                METRICS_LOG.write_lines(plan.paths.curves(corpus, run.name), history)
                Path(plan.paths.model(corpus, run.name)).mkdir(parents=True)
    build_sound(find_target("table3"), plan).save(files_of(plan, "table3"))
    build_target(plan, "report-built").save({"html": "report.html"})

    with opened("report.html", width=width) as tab:
        assert tab.inner_text(".answer").startswith("English to German (a-en-de). ")
        assert "Trans+COREF leads" in tab.inner_text(".answer")
        assert "↑ and ↓: better and worse than Base Doc" in texts(tab, "#table3 .notes li")[0]
        assert "Translates each sentence alone." in texts(tab, ".systems dd")
        provenance = tab.text_content("#provenance")
        assert "corpora=a-en-de,b-en-ru seeds=1,2,3" in provenance and "unused" not in provenance
        assert texts(tab, ".tally .inconclusive")[1] == "0 inconclusive"

        tab.select_option("[name=corpus]", "b-en-ru")
        assert tab.get_attribute(".reference", "lang") == "ru"

        strokes = tab.eval_on_selector_all(
            "#chart polyline", "e => e.map(l => l.getAttribute('stroke'))"
        )
        dots = tab.eval_on_selector_all(
            "#table3 .system", "e => e.map(s => s.style.getPropertyValue('--colour'))"
        )
        assert strokes == dots and len({*strokes}) == 3
        tab.click("#no-runs")
        tab.locator("#legend input").nth(1).check()
        tab.hover("#chart", position={"x": 10, "y": 100})
        assert texts(tab, "#readout span") == ["Base Doc: 2 at 1"]
        tab.press("#chart", "ArrowRight")
        assert texts(tab, "#readout span") == ["Base Doc: 3 at 2"]

        tab.locator(".claim summary").first.press("Enter")
        tab.keyboard.press("Tab")
        tab.keyboard.press("Enter")
        assert focused(tab) == "table3"
        assert (
            tab.locator("#table3").bounding_box()["y"]
            >= tab.locator("nav").bounding_box()["height"]
        )
        tab.go_back()
        tab.wait_for_timeout(200)
        assert focused(tab) == "our Table 3"
