import sys

import pytest

from anaphor.core.user_code import code_of, edited_modules

FILES = {
    "mine/__init__.py": "",
    "mine/part.py": "import json, numpy, anaphor\nfrom . import near\nfrom .deep.far import name\n"
    "def later():\n    import lazy, absent\n    from loose.inner.leaf import *",
    "mine/near.py": "from mine.part import later",
    "mine/deep/__init__.py": "from .. import near",
    "mine/deep/far.py": "raise SystemExit",
    "mine/unused.py": "",
    "lazy.py": "not Python at all",
    "loose/inner/leaf.py": "",
}
USED = {"mine", "mine.part", "mine.near", "mine.deep", "mine.deep.far", "lazy", "loose.inner.leaf"}


@pytest.fixture
def install(monkeypatch):
    def install(folder):
        for name, text in FILES.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        monkeypatch.syspath_prepend(folder)

    monkeypatch.delitem(sys.modules, "mine", raising=False)
    return install


def test_all_that_a_part_imports_of_the_users_is_found_and_none_of_it_is_run(tmp_path, install):
    install(tmp_path)
    code = code_of("mine.part:later")
    assert code.keys() == USED and "mine" not in sys.modules
    for name in ("mine/unused.py", "mine/deep/far.py"):
        assert not edited_modules(code)
        (tmp_path / name).write_text("edited = True")
    assert edited_modules(code) == ["mine.deep.far"]


def test_of_installed_packages_only_the_named_one_is_the_users(tmp_path, install):
    install(tmp_path / "site-packages")
    assert code_of("mine.part:later").keys() == USED - {"lazy", "loose.inner.leaf"}
    assert not code_of("base-doc") and not code_of("anaphor.systems.registry:SYSTEMS")
