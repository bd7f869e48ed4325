"""Toy training runs, and cheap processes to run them in."""

import multiprocessing

import torch

from anaphor.core.settings import TrainingSettings
from anaphor.training.history import METRICS_LOG
from anaphor.training.loop import Trainer
from tests.toys import toy_model, toy_windows

QUICK = TrainingSettings(
    updates=12, batch_tokens=50, learning_rate=0.01, warmup=2, validate_every=3, precision="fp32"
)

# Forks of a process that has imported torch and run nothing, so no thread pool is inherited.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch._dynamo", "pytest", __name__])


def small_model(dropout=0.1):
    return toy_model(encoder_layers=1, decoder_layers=1, dropout=dropout)


def trainer(folder, settings=QUICK, model=None, windows=None, origin=None, minutes=15):
    windows, origin = windows or toy_windows(stride=2), origin or {"data": 1}
    return Trainer(model or small_model(), windows, windows, settings, 1, folder, origin, minutes)


def interfering(at, fault, training=True):
    """Return a model that does `fault` to the losses of its `at`-th batch of that kind."""
    model, calls = small_model(), iter(range(1, 10**6))
    losses = model.losses

    def interfered(batch, smoothing):
        result = losses(batch, smoothing)
        return (
            (fault(result) or result)
            if model.training == training and next(calls) == at
            else result
        )

    model.losses = interfered
    return model


def gradients_of(run):
    """Return a list that gets the gradients of each of the run's updates, by name."""
    found = []

    def note(*_):
        named = run.model.named_parameters()
        found.append({name: each.grad.clone() for name, each in named if each.grad is not None})

    run.optimizer.register_step_pre_hook(note)
    return found


def same_weights(one, other):
    return one.keys() == other.keys() and all(torch.equal(one[name], other[name]) for name in one)


def metrics(folder):
    return [line | {"seconds": 0} for line in METRICS_LOG.read_lines(folder / "metrics.jsonl")]


def in_processes(function, *calls):
    """Call `function` with each tuple of arguments, side by side, and return the exit statuses."""
    processes = [FORKS.Process(target=_on_one_thread, args=(function, each)) for each in calls]
    try:
        for process in processes:
            process.start()
        for process in processes:
            process.join(300)
        return [process.exitcode for process in processes]
    finally:
        for process in filter(lambda each: each.is_alive(), processes):
            process.kill()


def _on_one_thread(function, arguments):
    torch.set_num_threads(1)
    function(*arguments)
