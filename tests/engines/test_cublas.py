import ctypes.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from anaphor import AnaphorError, Translator
from anaphor.engines.ctranslate2.cublas import LIBRARY
from tests.cli.test_translate import STORED

ctranslate2 = pytest.importorskip("ctranslate2")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the library is Linux's")
without_cublas = pytest.mark.skipif(
    torch.version.cuda or ctypes.util.find_library("cublas") == LIBRARY, reason="it is installed"
)


def test_it_is_the_library_that_ctranslate2_opens():
    (engine,) = Path(ctranslate2.__file__).parents[1].glob("ctranslate2.libs/libctranslate2*")
    code = engine.read_bytes()
    assert LIBRARY.encode() in code or b"libcublas" not in code  # Arm's build has no CUDA


@without_cublas
def test_an_export_on_a_gpu_names_the_cure(monkeypatch):
    monkeypatch.setattr(
        "anaphor.engines.ctranslate2.engine.choose_device", lambda _: torch.device("cuda")
    )
    with pytest.raises(AnaphorError, match="pip install nvidia-cublas-cu12"):
        Translator(STORED / "set3/export")


@without_cublas
@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
def test_pips_copy_can_then_be_opened_by_its_name_alone(tmp_path):
    (folder := tmp_path / "nvidia/cublas/lib").mkdir(parents=True)
    compile_ = ["cc", "-shared", f"-Wl,-soname,{LIBRARY}", "-o", folder / LIBRARY, "-xc", "-"]
    subprocess.run(compile_, input=b"int mark;", check=True)
    code = f"import ctypes, sys; sys.path.append({str(tmp_path)!r})"
    code += "; from anaphor.engines.ctranslate2.cublas import load_cublas; load_cublas()"
    subprocess.run([sys.executable, "-c", f"{code}; ctypes.CDLL({LIBRARY!r}).mark"], check=True)
