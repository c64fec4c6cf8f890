"""UTMOS: the mean opinion score, from 1 to 5, that a network expects listeners to give."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from omnivoice.eval.models.utmos import UTMOS22Strong

from corpus.pipeline.errors import Refusal
from experiments.networks.checkpoints import Checkpoint, cause_of
from experiments.networks.loading import loading
from experiments.networks.training.examples import Example
from experiments.networks.training.machine import torch_device

_REPOSITORY, _FILE = "k2-fsa/TTS_eval_models", "mos/utmos22_strong_step7459_v1.pt"
_RATE = 16_000
_LEAST_SAMPLES = 400  # one frame


class Utmos:
    def __init__(self, file: str, device: str) -> None:
        weights, self._device = Path(file or _downloaded()), torch_device(device)
        with loading(Checkpoint(weights.name, weights.parent)):
            state = torch.load(weights, map_location="cpu", weights_only=True)
            self._network = UTMOS22Strong()
            self._network.load_state_dict(state)
        self._network.to(self._device).eval()

    def __call__(self, example: Example) -> float:
        samples = torch.from_numpy(example.samples(_RATE)).to(self._device)
        samples = torch.nn.functional.pad(samples, (0, max(_LEAST_SAMPLES - len(samples), 0)))
        with torch.inference_mode():
            return float(self._network(samples[None], _RATE))


def _downloaded() -> str:
    try:
        return hf_hub_download(_REPOSITORY, _FILE)
    except Exception as error:  # the hub's client passes on those of its transports
        raise Refusal(
            f"Its weights, {_FILE} in {_REPOSITORY}, could not be downloaded: {cause_of(error)}."
        ) from error
