"""How true and how complete the cases are. `pytest -s -m slow` prints the manual's figures.

The labels in labelled_cases/ are a model's, and no weight was set on the texts that they label. The
bounds here guard what was measured; the goals are 85% true and 60% found.
"""

import csv
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pandas
import pytest

from anaphor import Document, read_corpus
from anaphor.analysis.cases import CorpusCases
from anaphor.core.lines import read_lines
from anaphor.corpus.suites.contrastive import read_suite
from anaphor.evaluation.discourse.case_metrics import judged_cases
from anaphor.evaluation.metric import Segments
from tests.evaluation.test_human_agreement import wmt23 as wmt23_outputs

pytestmark = pytest.mark.slow

TEXTS = {
    "talks-de": (None, "de"),
    "news-de": ("ntrex/*.[ed][ne][gu].txt", "de"),
    "dialogues-de": ("bcontrast/[dt]e*.json", "de"),
    "support-de": ("wmt24-chat/train/en-de*", "de"),
    "europarl-fr": ("europarl-en-fr/ep-01-05-[01]*", "fr"),
}
SUITES = {"contrapro": "de", "lopes": "fr"}


def labels(name):
    with (Path(__file__).parent / "labelled_cases" / f"{name}.tsv").open(encoding="utf-8") as file:
        return [*csv.DictReader(file, delimiter="\t")]


def gender_cases(documents, lang):
    found = CorpusCases(documents, "en", lang)
    return found.segments, [case for case in found.cases if case.kind == "gender"]


def text(shared_data, name):
    pattern, lang = TEXTS[name]
    if not pattern:
        return gender_cases(ted(shared_data)[0], lang)
    paths = sorted(shared_data.glob(pattern), key=lambda path: ".en" not in path.name)
    return gender_cases(read_corpus(*paths, src="en", tgt=lang), lang)


def row(name, case):
    word, cue = case.word, case.cue
    words = word.source.text, word.target.text, cue.source.text, cue.target.text
    return name, *map(str, (word.line + 1, word.source.start, cue.line + 1)), *words


def drawn_cases(shared_data):
    """Return all cases by language, and fifty of each, as they were drawn for the labels."""
    found = defaultdict(list)
    for name, (_, lang) in TEXTS.items():
        segments, cases = text(shared_data, name)
        print(f"{name}: {len(cases)} cases in {len(segments.sources)} sentences")
        found[lang] += [(name, segments, case) for case in cases]
    return found, [
        drawn for cases in found.values() for drawn in random.Random(0).sample(cases, 50)
    ]


def test_most_cases_of_gender_are_true(shared_data):
    """If the finder loses many of the labelled cases, draw and label new ones."""
    found, _ = drawn_cases(shared_data)
    rows = {row(name, case) for cases in found.values() for name, _, case in cases}
    kept = [label for label in labels("precision") if (*label.values(),)[:-2] in rows]
    print(Counter((label["text"][-2:], label["true"]) for label in kept))
    assert len(kept) >= 90
    assert sum(label["true"] == "yes" for label in kept) >= 0.8 * len(kept)


def suite(shared_data, name):
    """Return its references as documents, in which only the last sentence counts."""
    if name == "lopes":
        return [e.documents[e.correct] for e in read_suite([shared_data / "lopes-en-fr"])]
    sides = [
        [*read_lines(shared_data / f"contrapro-cased/contrapro.{part}.{lang}.gz")]
        for lang in ("en", "de")
        for part in ("context", "text")
    ]
    starts = [*map(int, read_lines(shared_data / "contrapro/sentence_groups.txt"))][:-1]
    rows = ([side[start] for side in sides] for start in starts)
    return [Document("", lines[:2], lines[2:], context=1) for lines in rows]


def drawn_examples(documents):
    return sorted(random.Random(0).sample(range(len(documents)), 200))


@pytest.mark.parametrize("name", SUITES)
def test_the_antecedents_of_published_suites_are_found(shared_data, name):
    """A label has the head of the antecedent, if that is a noun and only in an earlier sentence."""
    documents = suite(shared_data, name)
    example_of = [n + 1 for n, document in enumerate(documents) for _ in document.src]
    cues = defaultdict(set)
    for case in gender_cases(documents, SUITES[name])[1]:
        cues[example_of[case.word.line]].add(case.cue.source.text.lower())
    assert [int(label["example"]) - 1 for label in labels(name)] == drawn_examples(documents)
    in_view = [label for label in labels(name) if label["antecedent"] != "-"]
    found = sum(label["antecedent"] in cues[int(label["example"])] for label in in_view)
    print(f"{name}: {found} of {len(in_view)}; {sum(map(bool, cues.values()))} of all have a case")
    assert found >= {"contrapro": 0.6, "lopes": 0.3}[name] * len(in_view)


def wmt23(shared_data):
    """Return the whole test set, each system's lines, and the ratings of some of them."""
    documents, files, _ = wmt23_outputs(shared_data)
    rated = ratings(shared_data, "sxs_mqm_generalMT2023_ende")
    ids = [document.id.replace("\t", "_") for document in documents]
    starts = dict(zip(ids, accumulate((len(e.src) for e in documents), initial=0), strict=False))
    rated["line"] = rated.doc.str.removesuffix(":en-de").map(starts) + rated.docSegId - 1
    rated["system"] = rated.system.str.partition("_with_")[0]
    rated = rated[rated.system != "refA"]
    assert rated.line.notna().all()
    return documents, {name: [*read_lines(files[name])] for name in rated.system.unique()}, rated


def ted(shared_data):
    rated = ratings(shared_data, "mqm_ted_ende")
    rated["line"] = rated.seg_id.rank(method="dense").astype(int) - 1
    lines = rated.drop_duplicates(["system", "line"]).sort_values("line")
    lines = lines.assign(source=lines.source.map(unmarked), target=lines.target.map(unmarked))
    talks = lines[lines.system == "ref"].groupby("doc", sort=False)
    documents = [Document(name, [*talk.source], [*talk.target]) for name, talk in talks]
    outputs = {name: [*rows.target] for name, rows in lines.groupby("system") if name != "ref"}
    return documents, outputs, rated[rated.system != "ref"]


def ratings(shared_data, name):
    path = shared_data / f"human-errors/{name}.tsv.gz"
    return pandas.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def unmarked(text):
    return re.sub("</?v>", "", text)


def marked_words(target):
    return {
        word for span in re.findall("<v>(.*?)</v>", target) for word in re.findall(r"\w+", span)
    }


@pytest.mark.parametrize("load", [wmt23, ted])
def test_wrong_cases_against_peoples_marks(shared_data, load):
    """A unit is one system's line. It is flagged if it has a wrong case, and marked if any rater
    found an error of the kind. A flag is `at_a_mark` if its word is in an error of any kind."""
    documents, outputs, rated = load(shared_data)
    segments = replace(Segments.of(documents, (), "de"), src_lang="en")
    words = defaultdict(set)
    for rating in rated.itertuples():
        words[rating.system, rating.line] |= marked_words(rating.target)
    unreferenced = replace(segments, references=())
    checks = [
        ("gender", segments, "Gender"),
        ("pronoun-choice", segments, "Gender"),
        ("formality", segments, "Register"),
        ("formality-switches", segments, "Register|Inconsisten"),
        ("formality-switches", unreferenced, "Register|Inconsisten"),
        ("term-consistency", unreferenced, "Inconsisten"),
    ]
    both = Counter()
    for metric, test_set, category in checks:
        flags = [
            ((system, case.word.line), case.word.target.text)
            for system, lines in outputs.items()
            for case in judged_cases(metric, test_set, lines)
            if case.verdict == "wrong" and (system, case.word.line) in words
        ]
        flagged, at_a_mark = {unit for unit, _ in flags}, {u for u, w in flags if w in words[u]}
        errors = rated[rated.category.str.contains(category)]
        marked = {*zip(errors.system, errors.line, strict=True)}
        both[metric] = len(flagged & marked)
        print(
            f"{metric}{'' if test_set.references else ', no reference'}: flagged {len(flagged)}, "
            f"marked {len(marked)}, both {both[metric]}, at a mark {len(at_a_mark)}, "
            f"of {len(words)} lines"
        )
    assert both["formality"] > 0 and both["term-consistency"] > 0
