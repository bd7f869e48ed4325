"""Run in envs/comet.yaml: COMET's scores must not change where torch sees Apple's GPU."""

import sys
from pathlib import Path

import numpy as np
import torch
from comet_checkpoint import save_checkpoint, save_narrow_encoder

from anaphor.evaluation.counting import count_segments
from anaphor.evaluation.metric import Segments

folder = Path(sys.argv[1])
checkpoint = str(save_checkpoint(folder, save_narrow_encoder(folder / "encoder")))
sides = ["Ja.", "Sie sah ihn."], ["Ja.", "Er ging."], "de", ["Yes.", "He left."]
segments = Segments(*sides, model=checkpoint, device="cpu")
elsewhere = count_segments("comet", segments).counts
torch.backends.mps.is_available = lambda: True
np.testing.assert_allclose(count_segments("comet", segments).counts, elsewhere)
