"""Trains any recipe, a slice at a time."""

import gc
import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import torch

from corpus.pipeline.digests import digest
from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import OF_THE_MACHINE, TrainingSettings
from experiments.networks.training.examples import Example
from experiments.networks.training.machine import thread_count, threads_set, torch_device
from experiments.networks.training.processes import run_in_processes
from experiments.networks.training.progress import Progress, Watch
from experiments.networks.training.run_folder import RunFolder
from experiments.networks.training.stint import Order, Stint
from experiments.networks.training.task import Recipe

_PASS_SECONDS = {"cpu": 24.0, "cuda": 320.0}
_LEAST_PASS_SECONDS = 1.0


def train(
    recipe: Recipe,
    examples: Sequence[Example],
    dev: Sequence[Example],
    folder: Path,
    settings: TrainingSettings,
    device: str = "auto",
    seconds: float = math.inf,
    watch: Watch = lambda progress: True,
) -> Progress:
    """Go on from the checkpoint in `folder`, for at least one step and about `seconds` at most.

    Call it again until the run is finished. The model is then in `folder / "model"`.
    """
    files = RunFolder(folder)
    files.claim(_key(recipe, examples, dev, settings))
    if result := files.result():
        return result

    device = torch_device(device)
    pass_seconds = min(settings.pass_seconds or _PASS_SECONDS[device], files.pass_limit())
    order = Order(recipe, examples, dev, files, settings, device, pass_seconds, seconds)
    while True:
        began = time.monotonic()
        try:
            return _run(order, watch)
        except torch.OutOfMemoryError:
            order = _with_half_the_memory(order, time.monotonic() - began)
        finally:
            if device == "cuda":  # for the next try, or the worker's next job
                gc.collect()
                torch.cuda.empty_cache()


def _with_half_the_memory(order: Order, seconds_spent: float) -> Order:
    half = order.pass_seconds / 2
    if half < _LEAST_PASS_SECONDS:
        raise Refusal(
            "The GPU has too little memory to train this model, even on one clip at a time. "
            "Raise `frozen_layers`, or choose a smaller model."
        )

    order.folder.set_pass_limit(half)
    return replace(order, pass_seconds=half, seconds=order.seconds - seconds_spent)


def _run(order: Order, watch: Watch) -> Progress:
    threads = thread_count(order.settings.threads)
    processes = min(order.settings.processes or 1, max(thread_count(None), 2))
    if order.device == "cuda":
        gpus = torch.cuda.device_count()
        processes = min(order.settings.processes or gpus, gpus)

    if processes > 1:
        return run_in_processes(order, watch, processes, threads)
    with threads_set(threads):
        return Stint(order).run(watch)


def _key(
    recipe: Recipe, examples: Sequence[Example], dev: Sequence[Example], settings: TrainingSettings
) -> str:
    clips = hashlib.sha256()
    for part in (examples, dev):
        for one in part:
            clips.update(msgspec.json.encode([one.id, one.language, one.text, float(one.seconds)]))
        clips.update(b"\n")

    method = msgspec.structs.asdict(settings) | dict.fromkeys(OF_THE_MACHINE)
    return digest(recipe.name, method, clips.hexdigest())
