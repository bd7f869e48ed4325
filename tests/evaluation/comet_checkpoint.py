"""Run in envs/comet.yaml: `python comet_checkpoint.py FOLDER` saves a small COMET model there.

It has xlm-roberta-base's tokenizer, a narrow encoder and random weights: its scores mean nothing.
"""

import sys
from pathlib import Path

import pytorch_lightning
import torch
import transformers
import yaml
from comet.models import RegressionMetric

ENCODER = "FacebookAI/xlm-roberta-base"


def save_narrow_encoder(folder):
    config = transformers.AutoConfig.from_pretrained(
        ENCODER, hidden_size=16, intermediate_size=16, num_attention_heads=2, num_hidden_layers=2
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(ENCODER).save_pretrained(folder)
    return folder


def save_checkpoint(folder, encoder):
    """Lay out an untrained estimator on `encoder` as the published models are laid out."""
    model = RegressionMetric(pretrained_model=str(encoder), hidden_sizes=[16])
    settings = dict(model.hparams)
    checkpoint = folder / "checkpoints" / "model.ckpt"
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    (folder / "hparams.yaml").write_text(yaml.safe_dump(settings))
    saved = {
        "state_dict": model.state_dict(),
        "hyper_parameters": settings,
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(saved, checkpoint)
    return checkpoint


if __name__ == "__main__":
    torch.manual_seed(0)
    folder = Path(sys.argv[1]).resolve()
    save_checkpoint(folder, save_narrow_encoder(folder / "encoder"))
