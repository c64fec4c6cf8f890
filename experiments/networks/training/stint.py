"""A stretch of training in one process, from the last checkpoint until the time is up."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import set_seed

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache
from experiments.networks.training.learner import Learner
from experiments.networks.training.machine import half_precision
from experiments.networks.training.progress import Point, Progress, Watch
from experiments.networks.training.run_folder import RunFolder
from experiments.networks.training.sampling import Indices, Sampler, even_sample
from experiments.networks.training.schedule import check_steps, rate_factor
from experiments.networks.training.task import Recipe, Task

_POINTS = 200
_CHECKPOINT_SECONDS = 180
_SAVING_SHARE = 0.05  # of the time, so that a large model's checkpoints come further apart


@dataclass(frozen=True)
class Order:
    recipe: Recipe
    examples: Sequence[Example]
    dev: Sequence[Example]
    folder: RunFolder
    settings: TrainingSettings
    device: str
    pass_seconds: float
    seconds: float  # from its first step, so that a slow start cannot use them all up


class Stint:
    def __init__(self, order: Order) -> None:
        self._order, self._settings, self._folder = order, order.settings, order.folder
        self._accelerator = _accelerator(order.device)

        room = order.settings.cache_gigabytes * 1e9
        features = order.recipe.features or order.folder.features
        cache = FeatureCache(features, room, self._accelerator.num_processes)
        set_seed(order.settings.seed)
        task = order.recipe.make_task(order.examples, order.settings, cache)
        self._learner = Learner(task, order.settings, self._accelerator, order.pass_seconds)

        self._plan(task)
        dev = [example for example in order.dev if task.can_check(example)]
        chosen = even_sample(_numbered([one.language for one in dev]), order.settings.dev_clips)
        self._dev = [dev[place] for place in chosen.tolist()]

        self._losses: list[float] = []  # since the curve's last point
        if state := order.folder.load_state():
            self._learner.restore(state)
            self._progress = msgspec.convert(state["progress"], Progress)
            self._losses = state["losses"]
        self._next_save = time.time() + _CHECKPOINT_SECONDS

    def run(self, watch: Watch) -> Progress:
        """Only the first process asks `watch`, and only its answer tells if the run finished."""
        is_main = self._accelerator.is_main_process
        deadline = time.time() + self._order.seconds
        checks = check_steps(self._progress.steps, self._settings.dev_checks)

        if self._dev and not self._progress.step:
            self._check_on_dev()  # so that a run never ends worse than it began

        while self._progress.step < self._progress.steps:
            is_check = bool(self._dev) and self._progress.step + 1 in checks
            self._step(is_check)

            is_over = is_main and not (watch(self._progress) and time.time() < deadline)
            is_over = self._anywhere(is_over) and self._progress.step < self._progress.steps
            if is_main and (is_over or is_check or time.time() > self._next_save):
                self._save()
            if is_over:
                return self._progress

        return self._finish() if is_main else self._progress

    def _plan(self, task: Task) -> None:
        settings, left_out = self._settings, Counter[str]()
        usable, languages, seconds = [], [], []
        for place, example in enumerate(self._order.examples):
            if fault := task.fault(example):
                left_out[fault] += 1
            else:
                usable.append(place)
                languages.append(example.language)
                seconds.append(example.seconds)

        if not usable:
            causes = "".join(f" {reason}: {count}." for reason, count in left_out.items())
            raise Refusal(f"There is no clip to train on.{causes}")

        default = self._order.recipe.length(len(usable), len(set(languages)))
        batch_size = min(settings.batch_size or default.batch_size, len(usable))
        epoch_steps = math.ceil(len(usable) / batch_size)
        steps = settings.steps or max(round((settings.epochs or default.epochs) * epoch_steps), 1)

        self._usable = np.array(usable)
        self._sampler = Sampler(
            _numbered(languages),
            np.array(seconds),
            batch_size,
            settings.sampling_power,
            settings.seed,
        )
        self._progress = Progress(steps, batch_size, len(usable), dict(left_out))

    def _step(self, is_check: bool) -> None:
        began, progress = time.monotonic(), self._progress
        places = self._usable[self._sampler.batch(progress.step)]
        batch = [self._order.examples[place] for place in places.tolist()]
        factor = rate_factor(progress.step, progress.steps, self._settings)
        self._losses.append(self._learner.learn(batch, progress.step, factor))

        step = progress.step + 1
        self._progress = replace(progress, step=step)
        error = self._check_on_dev() if is_check else None

        progress = self._progress
        if is_check or step == progress.steps or step % math.ceil(progress.steps / _POINTS) == 0:
            loss = sum(self._losses) / len(self._losses)
            point = Point(step, loss, factor * self._settings.learning_rate, error)
            progress, self._losses = replace(progress, curve=(*progress.curve, point)), []
        self._progress = replace(progress, seconds=progress.seconds + time.monotonic() - began)

    def _check_on_dev(self) -> float:
        """Keep the present weights if none have done better."""
        progress, error = self._progress, self._learner.dev_error(self._dev)
        if progress.best_error is None or error <= progress.best_error:
            self._progress = replace(progress, best_step=progress.step, best_error=error)
            if self._accelerator.is_main_process:
                self._folder.save_best(progress.step, self._learner.weights())
        return error

    def _anywhere(self, is_so: bool) -> bool:
        vote = torch.tensor(float(is_so), device=self._accelerator.device)
        return bool(self._accelerator.reduce(vote, "sum"))

    def _save(self) -> None:
        began = time.time()
        own = {"progress": msgspec.to_builtins(self._progress), "losses": self._losses}
        self._folder.save_state(self._learner.state() | own, self._progress.best_step)

        taken = time.time() - began
        self._next_save = time.time() + max(_CHECKPOINT_SECONDS, taken / _SAVING_SHARE)

    def _finish(self) -> Progress:
        progress = replace(self._progress, is_finished=True)
        if progress.best_error is None:
            progress = replace(progress, best_step=progress.step)
        else:
            self._learner.set_weights(self._folder.load_best(progress.best_step))

        self._folder.finish(self._learner.task.save, progress)
        return progress


def _accelerator(device: str) -> Accelerator:
    AcceleratorState._reset_state(reset_partial_state=True)  # a worker's last run chose for itself
    precision = "no"
    if device == "cuda":
        precision = "bf16" if half_precision() == torch.bfloat16 else "fp16"

    layer_drop = DistributedDataParallelKwargs(find_unused_parameters=True)
    return Accelerator(cpu=device == "cpu", mixed_precision=precision, kwargs_handlers=[layer_drop])


def _numbered(languages: list[str]) -> Indices:
    numbers = {name: number for number, name in enumerate(sorted(set(languages)))}
    return np.array([numbers[name] for name in languages], dtype=np.intp)
