"""Whisper's encoder, on a clip and a sample of the silence that pads it to 30 seconds.

Whisper finds the end of speech by that padding, and loops without it. So a short window keeps the
padding's first second, and a few frames from the rest, each weighted in attention by the number of
frames that it stands for. A model that is trained so still works on whole windows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, pad
from torch.nn.utils.rnn import pad_sequence

from corpus.pipeline.audio.samples import Samples

_MARGIN = 50  # frames of 20 ms
_PICKS = 8
_SETTLED = 10  # columns of padding, after which the two convolutions give a constant


@dataclass(frozen=True)
class Heard:
    frames: Tensor  # clip, frame, feature
    bias: Tensor | None  # on each frame's attention score. None if it is all zero

    def of(self, clips: Tensor) -> "Heard":
        return Heard(self.frames[clips], None if self.bias is None else self.bias[clips])


def spectrum(extractor: Any, samples: Samples) -> Tensor:
    """The stock features, up to where the padding has become constant."""
    length = min(len(samples) + 2 * extractor.n_fft, extractor.n_samples)
    features = extractor(
        samples, sampling_rate=extractor.sampling_rate, max_length=length, return_tensors="pt"
    )
    columns: Tensor = features["input_features"][0]
    return columns


def short_seconds(seconds: float) -> float:
    return seconds + (_MARGIN + _PICKS) * 0.02


def embedded(encoder: Any, columns: Tensor, is_short: bool, is_random: bool = False) -> Tensor:
    """One clip's frames, as the first layer gets them."""
    places: Tensor = encoder.embed_positions.weight
    whole, dense = len(places), columns.shape[1] // 2 + _MARGIN
    is_short = is_short and dense + _PICKS < whole

    padding = _SETTLED if is_short else 2 * whole - columns.shape[1]
    columns = pad(columns.to(places.device), (0, padding), mode="replicate")
    frames: Tensor = gelu(encoder.conv2(gelu(encoder.conv1(columns)))).T
    if not is_short:
        return frames + places

    offsets = torch.rand(_PICKS) if is_random else 0.5
    picks = dense + (torch.arange(_PICKS) + offsets) * (whole - dense) / _PICKS
    kept = torch.cat([torch.arange(dense), picks.long().clamp(max=whole - 1)]).to(places.device)
    return frames[kept.clamp(max=len(frames) - 3)] + places[kept]


def through(encoder: Any, clips: Sequence[Tensor], layers: slice) -> Heard:
    places = encoder.embed_positions.weight
    frames = pad_sequence(list(clips), batch_first=True).to(places.device)

    bias = None
    if any(len(clip) < len(places) for clip in clips):
        rows = [_log_weights(len(clip), len(places)) for clip in clips]
        bias = pad_sequence(rows, batch_first=True, padding_value=-math.inf)
        bias = bias[:, None, None].to(places.device)

    for layer in encoder.layers[layers]:
        frames = layer(frames, bias)
    return Heard(frames, bias)


def heard(encoder: Any, clips: Sequence[Tensor], first_layer: int = 0) -> Heard:
    result = through(encoder, clips, slice(first_layer, None))
    return Heard(encoder.layer_norm(result.frames), result.bias)


def _log_weights(frames: int, whole: int) -> Tensor:
    weights = torch.zeros(frames)
    weights[-_PICKS:] = math.log((whole - frames + _PICKS) / _PICKS)
    return weights
