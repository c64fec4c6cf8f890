"""One process's part in each step and each check on the dev clips."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.examples import Example
from experiments.networks.training.sampling import passes
from experiments.networks.training.task import Task

_ROOM_WITHOUT_GRADIENTS = 3  # times as much sound in a pass


class Learner:
    def __init__(
        self, task: Task, settings: TrainingSettings, accelerator: Accelerator, pass_seconds: float
    ) -> None:
        self.task, self._settings, self._accelerator = task, settings, accelerator
        self._pass_seconds = pass_seconds

        task.to(accelerator.device)
        self._trained = {name: one for name, one in task.named_parameters() if one.requires_grad}
        optimiser = torch.optim.AdamW(self._groups(), fused=True)
        self._network, self._optimiser = accelerator.prepare(task, optimiser)

    def learn(self, batch: Sequence[Example], step: int, rate_factor: float) -> float:
        """One step of the optimiser. Every process is given the whole batch, and gets its loss."""
        accelerator = self._accelerator
        entropy = [self._settings.seed, step, accelerator.process_index]
        set_seed(int(np.random.SeedSequence(entropy).generate_state(1)[0]))
        self._network.train()

        size = sum(map(self.task.size, batch))
        own = self._own_passes(batch, self._pass_seconds)
        weight = 1 / size if own else 0.0
        own = own or [batch[:1]]  # the others wait for every process's gradients

        total = torch.zeros((), device=accelerator.device)
        for group in own:
            with nullcontext() if group is own[-1] else accelerator.no_sync(self._network):
                loss = self._network(group) * weight
                accelerator.backward(loss * accelerator.num_processes)  # which are averaged
            total += loss.detach()

        self._update(rate_factor)
        mean = float(accelerator.reduce(total, "sum"))
        if not math.isfinite(mean):
            raise Refusal(
                f"The loss stopped being a number at step {step + 1}. Lower `learning_rate`."
            )
        return mean

    def dev_error(self, dev: Sequence[Example]) -> float:
        """The mean over languages of each one's share of errors."""
        languages = {name: row for row, name in enumerate(sorted({one.language for one in dev}))}
        counts = torch.zeros(len(languages), 2)

        self._network.eval()
        with torch.no_grad(), self._accelerator.autocast():
            for group in self._own_passes(dev, self._pass_seconds * _ROOM_WITHOUT_GRADIENTS):
                for example, errors in zip(group, self.task.errors(group), strict=True):
                    counts[languages[example.language]] += torch.tensor(errors)

        counts = self._accelerator.reduce(counts.to(self._accelerator.device), "sum")
        return float((counts[:, 0] / counts[:, 1].clamp(min=1)).mean())

    def weights(self) -> dict[str, Any]:
        return {name: one.detach() for name, one in self._trained.items()}

    def set_weights(self, weights: dict[str, Any]) -> None:
        for name, parameter in self.weights().items():
            parameter.copy_(weights[name])

    def state(self) -> dict[str, Any]:
        """It needs no random state, since each step has a seed of its own."""
        scaler = self._accelerator.scaler
        return {
            "weights": self.weights(),
            "optimiser": self._optimiser.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.set_weights(state["weights"])
        self._optimiser.load_state_dict(state["optimiser"])
        if self._accelerator.scaler and state["scaler"]:
            self._accelerator.scaler.load_state_dict(state["scaler"])

    def _groups(self) -> list[dict[str, Any]]:
        settings, head = self._settings, set(self.task.head())
        head_rate = max(settings.head_learning_rate, settings.learning_rate)

        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for parameter in self._trained.values():
            rate = head_rate if parameter in head else settings.learning_rate
            decay = settings.weight_decay if parameter.ndim > 1 else 0.0  # not of biases and gains
            groups.setdefault((rate, decay), []).append(parameter)
        return [
            {"params": parameters, "full_rate": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ]

    def _own_passes(self, examples: Sequence[Example], most: float) -> list[Sequence[Example]]:
        own = examples[self._accelerator.process_index :: self._accelerator.num_processes]
        seconds = [self.task.footprint(example.seconds) for example in own]
        return [[own[place] for place in group] for group in passes(seconds, most)]

    def _update(self, rate_factor: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = group["full_rate"] * rate_factor

        trained = list(self._trained.values())
        self._accelerator.clip_grad_norm_(trained, self._settings.max_gradient_norm)
        self._optimiser.step()
        self._optimiser.zero_grad()
