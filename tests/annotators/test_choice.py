import subprocess
import sys

import pytest

from anaphor.annotators.cache import CachedAnnotator
from anaphor.annotators.loading import check_annotator, load_annotator
from anaphor.annotators.rules.annotator import RulesAnnotator
from anaphor.core.errors import AnaphorError


@pytest.mark.parametrize(
    ("name", "lang", "path", "message"),
    [
        ("rules", "de", None, "English only.*'file'.*'s2e'"),
        ("allennlp", "ja", None, "English only"),
        ("fastcoref", "fr", None, "English only"),
        ("file", "en", None, "no path"),
        ("s2e", "de", None, "no path"),
        ("rules", "en", "clusters.jsonl", "loads nothing"),
        ("rule", "en", None, "Did you mean 'rules'"),
    ],
)
def test_choices_that_cannot_work_are_refused(name, lang, path, message):
    with pytest.raises(AnaphorError, match=message):
        check_annotator(name, lang, path)


def test_checking_imports_no_annotator():
    code = """
import sys
from anaphor.annotators.loading import check_annotator
check_annotator("allennlp", "en-GB", None)
check_annotator("s2e", "de", "not/trained/yet")
check_annotator("their.module:Annotator", "ja", None)
print([name for name in sys.modules if name.startswith(("anaphor.annotators.", "torch"))])
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True)
        == "['anaphor.annotators.loading']\n"
    )


def test_only_neural_annotators_are_cached(tmp_path):
    assert isinstance(load_annotator("rules", "en", None, "cpu", tmp_path), RulesAnnotator)
    assert isinstance(load_annotator("allennlp", "en", None, "cpu", tmp_path), CachedAnnotator)
