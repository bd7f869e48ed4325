"""What the two commands on the node share: their options, their device and how they end."""

from __future__ import annotations

import argparse
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.model.hardware import claim_hardware
from gpu_node.bundle import FOLDER, Bundle

THREADS = min(4, os.cpu_count() or 1)

# Takes the options, the arrays and the device, and returns the exit status.
Work = Callable[[argparse.Namespace, Bundle, torch.device], int]


def run_command(parser: argparse.ArgumentParser, work: Work) -> None:
    """Add the common options to `parser`, do the `work`, and exit. Bad input gives status 2."""
    parser.add_argument("--arrays", type=Path, default=FOLDER)
    parser.add_argument("--out", type=Path, default="results/gpu")
    parser.add_argument("--rehearse", action="store_true", help="with tiny models, on the CPU")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("anaphor").setLevel("INFO")
    try:
        bundle = Bundle.open(options.arrays)
        device = claim_hardware("cpu" if options.rehearse else "cuda", THREADS)
        sys.exit(work(options, bundle, device))
    except AnaphorError as error:
        parser.exit(2, f"anaphor: {error}\n")


def card_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "no GPU"
