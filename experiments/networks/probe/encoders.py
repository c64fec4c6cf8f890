"""What is probed: every layer of a frozen encoder, or a filterbank."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.errors import Refusal
from corpus.pipeline.probing.drawing import FRAMES_A_SECOND
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.training.examples import Example

_RATE, _WINDOW, _BANDS = 16_000, 1024, 80
_LEAST_SECONDS = 0.25  # which leaves a frame after subsampling
_LARGEST = torch.finfo(torch.float16).max
_EXAMPLES = "wav2vec 2.0, HuBERT, WavLM, XLS-R, MMS, w2v-BERT or Whisper"

Hearing = Callable[[Samples], Tensor]


@dataclass(frozen=True)
class Encoder:
    """With no checkpoint it is the filterbank. It is loaded when it first has to hear a clip."""

    checkpoint: Checkpoint | None
    device: str = "cpu"

    @property
    def identity(self) -> str:
        return self.checkpoint.identity if self.checkpoint else ""

    def states(self, example: Example) -> Tensor:
        """By layer, frame and feature, in half precision. Each clip is heard alone, unpadded."""
        # Loading draws random numbers, and so does an idle layer drop. A cached clip draws none.
        with (
            torch.random.fork_rng(devices=[]),
            torch.no_grad(),
            torch.autocast(self.device, enabled=False),
        ):
            rate, hear = self._loaded
            samples = example.samples(rate)
            samples = np.pad(samples, (0, max(round(_LEAST_SECONDS * rate) - len(samples), 0)))
            states = hear(samples)

        # Some encoders thin their frames so far that the probe would have too few for the letters.
        repeats = round(len(samples) / rate * FRAMES_A_SECOND / states.shape[1])
        if repeats > 1:
            states = states.repeat_interleave(repeats, dim=1)
        return states.clamp(-_LARGEST, _LARGEST).half()

    @cached_property
    def _loaded(self) -> tuple[int, Hearing]:
        return _pretrained(self.checkpoint, self.device) if self.checkpoint else _filterbank()


def _filterbank() -> tuple[int, Hearing]:
    from transformers.audio_utils import mel_filter_bank

    bank = mel_filter_bank(_WINDOW // 2 + 1, _BANDS, 0, _RATE / 2, _RATE, "slaney", "slaney")
    bands, window = torch.from_numpy(bank).float(), torch.hann_window(_WINDOW)

    def hear(samples: Samples) -> Tensor:
        hop = _RATE // FRAMES_A_SECOND
        spectra = torch.stft(
            torch.from_numpy(samples), _WINDOW, hop, window=window, return_complex=True
        )
        return (spectra.abs().square().T @ bands).clamp(min=1e-10).log()[None]

    return _RATE, hear


def _pretrained(checkpoint: Checkpoint, device: str) -> tuple[int, Hearing]:
    model, extractor = load_encoder(checkpoint)
    model.to(device)
    rate, name = extractor.sampling_rate, extractor.model_input_names[0]

    def hear(samples: Samples) -> Tensor:
        given = extractor(samples, sampling_rate=rate, return_tensors="pt")[name].to(device)
        try:
            states = torch.cat(model(given, output_hidden_states=True).hidden_states)
        except torch.OutOfMemoryError:
            raise
        except (AttributeError, RuntimeError, TypeError, ValueError) as error:
            raise _unfit(checkpoint, "it gives no stack of layers of one shape") from error

        if model.config.model_type == "whisper":  # which hears every clip padded to its window
            return states[:, : -(-len(samples) // (2 * extractor.hop_length))]
        return states

    return rate, hear


def load_encoder(checkpoint: Checkpoint) -> tuple[Any, Any]:
    """Without any decoder or head, and with its feature extractor."""
    import transformers

    from experiments.networks.loading import loading

    with loading(checkpoint) as options:
        model, report = transformers.AutoModel.from_pretrained(
            checkpoint.folder, dtype=torch.float32, output_loading_info=True, **options
        )
        if model.main_input_name not in ("input_values", "input_features"):
            raise _unfit(checkpoint, f"it is a {model.config.model_type} model")
        if any("layers" in key and "decoder" not in key for key in report["missing_keys"]):
            raise Refusal(f"The weights of {checkpoint.name} do not fit its configuration.")
        extractor = transformers.AutoFeatureExtractor.from_pretrained(checkpoint.folder, **options)

    encoder = model.get_encoder() if model.config.is_encoder_decoder else model
    return encoder.eval().requires_grad_(False), extractor


def _unfit(checkpoint: Checkpoint, cause: str) -> Refusal:
    return Refusal(f"{checkpoint.name} cannot be probed: {cause}. Choose one such as {_EXAMPLES}.")
