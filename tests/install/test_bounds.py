"""The lock hides a breaking release from the other tests, so pyproject.toml must shut it out."""

import re
import runpy

import pytest
import tomllib
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.conftest import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
GROUPS = {
    "build": PYPROJECT["build-system"]["requires"],
    "core": PYPROJECT["project"]["dependencies"],
    **PYPROJECT["project"]["optional-dependencies"],
}
# pip builds in an environment of its own, and fastcoref cannot share one with the other extras.
LOCKED_GROUPS = GROUPS.keys() - {"build", "fastcoref"}


def requirements(groups):
    found = (Requirement(line) for group in sorted(groups) for line in GROUPS[group])
    return [each for each in found if each.name != "anaphor"]


def versions(pins):
    """Read pip's `name==1.0` and conda's `name=1.0=build`."""
    found = (re.match(r"([\w.-]+)==?([^=]+)", pin) for pin in pins)
    return {
        canonicalize_name("torch" if match[1] == "pytorch" else match[1]): Version(match[2])
        for match in found
        if match
    }


def locked():
    return versions((ROOT / "requirements.lock").read_text("utf-8").splitlines())


def pinned(environment):
    listed = yaml.safe_load((ROOT / "envs" / environment).read_text("utf-8"))["dependencies"]
    return versions(
        pin for each in listed for pin in (each["pip"] if isinstance(each, dict) else [each])
    )


def outside_the_bounds(installed):
    return {
        f"{name} {installed[name]}"
        for each in requirements(LOCKED_GROUPS)
        if (name := canonicalize_name(each.name)) in installed
        and installed[name] not in each.specifier
    }


def test_every_dependency_has_a_cap():
    for each in requirements(GROUPS):
        assert "<" in {bound.operator for bound in each.specifier}, f"{each} has no cap"


def test_the_lock_lies_within_the_bounds():
    assert {canonicalize_name(each.name) for each in requirements(LOCKED_GROUPS)} <= locked().keys()
    assert not outside_the_bounds(locked())


def test_no_cap_admits_a_breaking_release_after_the_locked_one():
    lock = locked()
    for each in requirements(LOCKED_GROUPS):
        version = lock[canonicalize_name(each.name)]
        breaks_in_minors = version.major == 0
        breaking = (
            f"{version.major}.{version.minor + 1}" if breaks_in_minors else f"{version.major + 1}"
        )
        assert breaking not in each.specifier, f"{each} admits {breaking}; the lock has {version}"


# The other environments follow tools that need older releases than the library does.
@pytest.mark.parametrize(
    "environment", ["core.yaml", "comet.yaml", "fairseq.yaml", "cuda/core.yaml", "cuda/comet.yaml"]
)
def test_a_conda_environment_lies_within_the_bounds(environment):
    assert "torch" in pinned(environment)
    assert not outside_the_bounds(pinned(environment))


@pytest.mark.parametrize(
    ("machine", "needs"),
    [
        (((3, 11), "Linux", "x86_64", "2.28"), None),
        (((3, 14), "Linux", "aarch64", "2.41"), None),
        (((3, 12), "Darwin", "arm64", "14.0"), None),
        (((3, 10), "Linux", "x86_64", "2.36"), "3.11 to 3.14"),
        (((3, 15), "Linux", "x86_64", "2.36"), "3.11 to 3.14"),
        (((3, 12), "Linux", "x86_64", "2.17"), "glibc 2.28"),
        (((3, 12), "Linux", "x86_64", ""), "glibc 2.28"),  # musl
        (((3, 12), "Linux", "ppc64le", "2.34"), "x86_64 or aarch64"),
        (((3, 12), "Darwin", "x86_64", "15.1"), "Apple silicon"),
        (((3, 12), "Darwin", "arm64", "13.6.1"), "macOS 14"),
    ],
)
def test_make_install_names_what_the_locked_torch_needs(machine, needs):
    script = ROOT / "envs/check_platform.py"
    assert f"torch {locked()['torch']}." in script.read_text("utf-8"), "look up its builds again"
    fault = runpy.run_path(str(script))["fault"](*machine)
    assert needs in fault if needs else fault is None
