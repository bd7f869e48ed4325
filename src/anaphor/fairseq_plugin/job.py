"""The files through which a run reaches `fairseq-train`, and comes back. They share one folder
with fairseq's checkpoints."""

from anaphor.core.formats import Format

FAIRSEQ_JOB = Format("fairseq-job", 1)

JOB_FILE = "job.json"  # the recipe and its inputs
START_FILE = "start.safetensors"
BEST_FILE = "best.safetensors"
HISTORY_FILE = "metrics.jsonl"
