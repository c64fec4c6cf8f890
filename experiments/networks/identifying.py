"""Whisper's language head, without the cost of the silence that pads each clip to 30 s.

Nine tenths of a padded clip's frames are that silence, and differ only in their positions. The
encoder is given the clip's own frames and a thin sample of the rest.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import gelu

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.errors import Refusal
from experiments.networks.checkpoints import Checkpoint
from experiments.networks.loading import loading, whisper_model
from experiments.networks.quickening import quicken

_STEP = 3200  # samples. Clips are padded to a multiple, so that a GPU can take many at once
_SILENCE_STRIDE = 30  # frames
_GPU_BATCH = 64
_LEVEL = 0.07  # RMS, about -23 dBFS


class Identifier:
    def __init__(self, checkpoint: Checkpoint, device: str = "cpu", is_quick: bool = True) -> None:
        """Unless `is_quick`, it runs as Whisper's makers run it, for comparison."""
        self.model, self.extractor = _load(checkpoint)
        self.device = device if torch.cuda.is_available() else "cpu"
        self.is_quick = is_quick
        self.model.to(self.device)

        tokens = self.model.generation_config.lang_to_id
        self.languages = [token.strip("<|>") for token in tokens]
        self.head = self.model.proj_out.weight[list(tokens.values())]
        if is_quick and self.device == "cpu":
            quicken(self.model.model)

    @torch.inference_mode()
    def identify(self, clips: Sequence[Samples]) -> NDArray[np.float32]:
        """For each clip, of 16 kHz and under 29 s, the log-probability of each of `languages`."""
        alike = defaultdict(list)
        for number, clip in enumerate(clips):
            size = (len(clip) // _STEP + 2) * _STEP if self.is_quick else self.extractor.n_samples
            alike[size].append(number)

        # One clip has enough frames to keep a core busy.
        most = 1 if self.device == "cpu" else _GPU_BATCH
        found = np.empty((len(clips), len(self.languages)), np.float32)
        for size, numbers in alike.items():
            for start in range(0, len(numbers), most):
                batch = numbers[start : start + most]
                encoded = self._encoded([_levelled(clips[number]) for number in batch], size)
                found[batch] = self._first_token(encoded).log_softmax(-1).cpu().numpy()
        return found

    def _encoded(self, clips: list[Samples], size: int) -> Any:
        rate, encoder = self.extractor.sampling_rate, self.model.model.encoder
        features = self.extractor(clips, sampling_rate=rate, max_length=size, return_tensors="pt")
        spectra = features.input_features.to(self.device)
        if not self.is_quick:
            return encoder(spectra).last_hidden_state

        # The last frame meets the convolutions' edge. The one before it is plain silence.
        frames = gelu(encoder.conv2(gelu(encoder.conv1(spectra)))).transpose(1, 2)[:, :-1]
        own, last = frames.shape[1], encoder.max_source_positions - 1
        places = torch.tensor([*range(own), *range(last, own, -_SILENCE_STRIDE)])

        states = frames[:, places.clamp(max=own - 1)] + encoder.embed_positions.weight[places]
        for layer in encoder.layers:
            states = layer(states, None)
        return encoder.layer_norm(states)

    def _first_token(self, encoded: Tensor) -> Any:
        start = self.model.generation_config.decoder_start_token_id
        prompt = torch.full((len(encoded), 1), start, device=self.device)
        decoded = self.model.model.decoder(prompt, encoder_hidden_states=encoded, use_cache=False)
        return decoded.last_hidden_state[:, 0] @ self.head.T


@lru_cache(maxsize=1)
def identifier(checkpoint: Checkpoint, identity: str, device: str) -> Identifier:
    """A worker keeps it between jobs, until its files have another identity."""
    return Identifier(checkpoint, device)


def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    folder = checkpoint.folder
    with loading(checkpoint) as options:
        kind = transformers.AutoConfig.from_pretrained(folder, **options).model_type
        if kind != "whisper":
            raise _cannot_identify(checkpoint, f"it is a {kind} model")

        model = whisper_model(checkpoint, options)
        if not getattr(model.generation_config, "lang_to_id", None):
            raise _cannot_identify(checkpoint, "it knows only one")
        return model.eval(), transformers.WhisperFeatureExtractor.from_pretrained(folder, **options)


def _cannot_identify(checkpoint: Checkpoint, cause: str) -> Refusal:
    return Refusal(
        f"{checkpoint.name} cannot tell languages apart: {cause}. "
        "Choose a multilingual Whisper, such as openai/whisper-base."
    )


def _levelled(clip: Samples) -> Samples:
    """Whisper's features depend on loudness, and an interviewer is often off the microphone."""
    level = float(np.sqrt(np.mean(np.square(clip))))
    return clip * np.float32(_LEVEL / max(level, 1e-5))
