"""VnCoreNLP and pyvi, for Vietnamese. A word of several syllables is one token, spaces included."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from anaphor.core.errors import AnaphorError, install_extra, require
from anaphor.text.tokenizers.alignment import Segmenter

_FOLDER_VARIABLE = "ANAPHOR_VNCORENLP"
_FILES = (
    "VnCoreNLP-1.2.jar",
    "models/wordsegmenter/vi-vocab",
    "models/wordsegmenter/wordsegmenter.rdr",
)
_ALTERNATIVE = "or choose the tokenizer 'pyvi', which works offline"


class PyviTokenizer(Segmenter):
    name = "pyvi"

    def __init__(self, lang: str) -> None:
        self._pyvi = require("pyvi.ViTokenizer", install_extra("vi"))

    def segment(self, text: str) -> list[str]:
        return _words(text, self._pyvi.tokenize)


class VnCoreNlpTokenizer(Segmenter):
    name = "vncorenlp"

    def __init__(self, lang: str) -> None:
        self._model = _start_vncorenlp()

    def segment(self, text: str) -> list[str]:
        return _words(text, lambda safe: " ".join(self._model.word_segment(safe)))


def _words(text: str, segment: Callable[[str], str]) -> list[str]:
    """Both tools join syllables with underscores, so they must not see the text's own."""
    return [word.replace("_", " ") for word in segment(text.replace("_", "-")).split()]


@cache  # a process can start Java only once
def _start_vncorenlp() -> Any:
    wrapper = require("py_vncorenlp", f"Run in the environment envs/vncorenlp.yaml, {_ALTERNATIVE}")
    folder = _model_folder()
    try:
        with _keeping_folder_and_stdout():
            return wrapper.VnCoreNLP(annotators=["wseg"], save_dir=str(folder))
    except Exception as error:  # pyjnius raises plain Exception when it finds no Java
        raise AnaphorError(
            f"VnCoreNLP did not start ({error})",
            f"Check that Java is installed and these files are whole, {_ALTERNATIVE}",
            folder,
        ) from error


def _model_folder() -> Path:
    cure = (
        f"Set {_FOLDER_VARIABLE} to a folder that holds {', '.join(_FILES)} from "
        f"https://github.com/vncorenlp/VnCoreNLP, {_ALTERNATIVE}"
    )
    if not os.environ.get(_FOLDER_VARIABLE):
        raise AnaphorError("VnCoreNLP needs its jar and models", cure)
    folder = Path(os.environ[_FOLDER_VARIABLE]).expanduser().resolve()
    for name in _FILES:
        if not (folder / name).is_file():
            raise AnaphorError("this part of VnCoreNLP is missing", cure, folder / name)
    return folder


@contextmanager
def _keeping_folder_and_stdout() -> Iterator[None]:
    """While it starts, the wrapper changes the working folder and Java logs to standard output."""
    sys.stdout.flush()
    folder, stdout = Path.cwd(), os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)
        os.chdir(folder)
