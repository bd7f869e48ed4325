"""Which file is the source and which the target, where each language has a file of its own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from os.path import abspath

from anaphor.core.languages import base_language, is_language, language_tag
from anaphor.corpus.files import File, unpacked_name, warn_left_out

_ROLES = {"src": 0, "source": 0, "dst": 1, "tgt": 1, "trg": 1, "target": 1, "ref": 1}
_WORD = re.compile(r"[^\W_]+(?:-(?:cn|tw|br)\b)?")


def pair_sides(files: Sequence[File], src: str, tgt: str) -> list[tuple[File, File]]:
    """Return (source, target) files: by the languages in their names, else in the order given."""
    if all(file.found_as is None for file in files):
        return _pair_given(files, src, tgt)
    if not (pairs := pairs_by_name(files, src, tgt)):
        cause = f"no two files are named as the {src} and {tgt} sides of one text"
        cure = f"Check the languages, name the files like talks.{src} and talks.{tgt}, or give both"
        raise files[0].error(cause, cure)
    alone = [file for file in _unpaired(files, pairs) if _by_language(file, src, tgt)]
    warn_left_out(alone, len(alone), "file(s) with no other side, or with several")
    return pairs


def _pair_given(files: Sequence[File], src: str, tgt: str) -> list[tuple[File, File]]:
    """Files that are given one by one must all be read, so a shell's `*` may give too many."""
    with_folders = [replace(file, found_as=abspath(file.name)) for file in files]  # noqa: PTH100
    pairs = max((pairs_by_name(each, src, tgt) for each in (files, with_folders)), key=len)
    if 2 * len(pairs) == len(files):
        # "x.dst x.src" is either a shell's order or the wish to read the other direction.
        if pairs[0][1].name == files[0].name and not _by_language(pairs[0][0], src, tgt):
            files[0].warn(f"it comes first, but is read as {tgt} because of its name")
        return pairs
    in_order = list(zip(files[::2], files[1::2], strict=False))
    if clashes := {(a.name, b.name) for a, b in pairs} - {(a.name, b.name) for a, b in in_order}:
        cause = f"this file is left over, since {' and '.join(min(clashes))} are named as a pair"
        cure = f"Give only the {src} and {tgt} files, or their folder"
        raise next(iter(_unpaired(files, pairs)), files[-1]).error(cause, cure)
    if len(files) % 2:
        cause = "this file holds one language, and no file was given for the other"
        cure = "Give the source file and then the target file, or name the format if it holds both"
        raise files[-1].error(cause, cure)
    for file, language in zip(files, cycle((src, tgt))):
        named = languages_in_name(file) & {*map(base_language, _words(file, src, tgt))}
        if named and base_language(language) not in named:
            file.warn(f"it is read as {language}, but its name says {min(named)}")
    return in_order


def _unpaired(files: Sequence[File], pairs: Sequence[tuple[File, File]]) -> list[File]:
    paired = {file.name for pair in pairs for file in pair}
    return [file for file in files if file.name not in paired]


def pairs_by_name(files: Sequence[File], src: str, tgt: str) -> list[tuple[File, File]]:
    """Pair files whose names differ just in the language, or else just in `src` and `tgt`."""
    for places in ([_by_language(file, src, tgt) for file in files], map(_by_role, files)):
        texts: dict[tuple[str, ...], tuple[list[File], list[File]]] = {}
        for file, place in zip(files, places, strict=True):
            if place:
                texts.setdefault(place[1], ([], []))[place[0]].append(file)
        pairs = [(a[0], b[0]) for a, b in texts.values() if len(a) == len(b) == 1]
        if pairs:
            return pairs
    return []


def languages_in_name(file: File) -> set[str]:
    """Return the languages that a file's name has after its first word."""
    return {base_language(word) for word in _words(file)[1:] if is_language(word)}


def _words(file: File, src: str = "", tgt: str = "") -> list[str]:
    name = unpacked_name((file.found_as or file.basename).lower())
    # The pair in "europarl.de-en.en" names the corpus and not the side.
    for pair in (f"{src}-{tgt}", f"{tgt}-{src}") if src else ():
        name = re.sub(rf"(?<![a-z]){re.escape(pair.lower())}(?![a-z])", "", name)
    return _WORD.findall(name)


def _by_language(file: File, src: str, tgt: str) -> tuple[int, tuple[str, ...]] | None:
    """Return the side that the file's name gives, and the rest of the name."""
    words = _words(file, src, tgt)
    for index in reversed(range(len(words))):
        for side, language in enumerate((src, tgt)):
            if language_tag(language) in (language_tag(words[index]), base_language(words[index])):
                rest = words[:index] + words[index + 1 :]
                return side, tuple(word for word in rest if word not in _ROLES)
    return None


def _by_role(file: File) -> tuple[int, tuple[str, ...]] | None:
    words = _words(file)
    sides = [_ROLES[word] for word in words if word in _ROLES]
    return (sides[-1], tuple(word for word in words if word not in _ROLES)) if sides else None
