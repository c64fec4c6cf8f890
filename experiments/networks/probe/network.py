"""The probe: learned weights for an encoder's layers, then a small transformer for CTC."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corpus.pipeline.probing.drawing import subsampled
from corpus.pipeline.probing.settings import ProbeSettings
from experiments.networks.probe.augmenting import augmented


class Shape(msgspec.Struct, frozen=True):
    """Its output rows are the blank, then the letters, then the languages."""

    layers: int  # of the encoder. The filterbank has one
    features: int
    letters: tuple[str, ...]
    languages: tuple[str, ...]
    settings: ProbeSettings


class Answer(NamedTuple):
    text: str
    language: str  # the first that it names, if any


class _Description(msgspec.Struct):
    shape: Shape
    layer_weights: list[float]  # for people: which layers it came to rely on


class Probe(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, settings = shape, shape.settings
        self._symbols = ("", *shape.letters, *shape.languages)
        self._rows = {letter: row for row, letter in enumerate(shape.letters, 1)}

        is_stack = shape.layers > 1
        bands = settings.projection if is_stack else shape.features
        self.layer_scores = nn.Parameter(torch.zeros(shape.layers))
        self.projection = nn.Linear(shape.features, bands) if is_stack else nn.Identity()

        channels = settings.conv_channels
        self.subsampling = nn.Sequential(
            nn.Conv2d(1, channels, 3, stride=2),
            nn.ReLU(inplace=True),
            nn.Conv2d(channels, channels, 3),
            nn.ReLU(inplace=True),
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.entry = nn.Linear(channels * subsampled(bands), settings.width)
        self.dropout = nn.Dropout(settings.dropout)

        sizes = (settings.width, settings.attention_heads, settings.inner_width, settings.dropout)
        self.stack = nn.ModuleList(
            nn.TransformerEncoderLayer(*sizes, batch_first=True, norm_first=True)
            for _ in range(settings.layers)
        )
        self.norm = nn.LayerNorm(settings.width)
        self.output = nn.Linear(settings.width, len(self._symbols))

    def forward(self, clips: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        """From each clip's states, to scores by clip, frame and row; and their lengths."""
        lengths = [subsampled(clip.shape[1]) for clip in clips]
        bands = pad_sequence([self._bands(clip) for clip in clips], batch_first=True)
        frames = self.entry(self.subsampling(bands[:, None]).permute(0, 2, 3, 1).flatten(2))

        _, longest, width = frames.shape
        places = _places(longest, width).to(frames.device)
        frames = self.dropout(frames * math.sqrt(width) + places)
        is_padding = (torch.arange(longest) >= torch.tensor(lengths)[:, None]).to(frames.device)
        for layer in self.stack:
            frames = layer(frames, src_key_padding_mask=is_padding)
        return self.output(self.norm(frames)), lengths

    def rows(self, text: str, language: str) -> list[int]:
        """What it should write: the language if it names any, then the letters if it has any."""
        languages, first = self.shape.languages, 1 + len(self.shape.letters)
        named = [first + languages.index(language)] if languages else []
        return named + ([self._rows[letter] for letter in text] if self._rows else [])

    def answers(self, clips: Sequence[Tensor]) -> list[Answer]:
        scores, lengths = self(clips)
        paths = zip(scores.argmax(2).cpu(), lengths, strict=True)
        return [self._answer(path[:length].unique_consecutive().tolist()) for path, length in paths]

    def save(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {key: one.cpu().contiguous() for key, one in self.state_dict().items()}
        (folder / f"{name}.safetensors").write_bytes(safetensors.torch.save(weights))

        described = _Description(self.shape, self.layer_scores.softmax(0).tolist())
        (folder / f"{name}.json").write_bytes(msgspec.json.encode(described))

    @classmethod
    def load(cls, folder: Path, name: str) -> "Probe":
        described = msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=_Description)
        probe = cls(described.shape)
        probe.load_state_dict(safetensors.torch.load((folder / f"{name}.safetensors").read_bytes()))
        return probe.eval()

    def _bands(self, states: Tensor) -> Tensor:
        states = states.to(self.layer_scores.device).float()
        bands = self.projection(torch.tensordot(self.layer_scores.softmax(0), states, 1)).float()
        if self.training and self.shape.settings.spec_augment:
            bands = augmented(bands)
        centred: Tensor = bands - bands.mean(0)
        return centred

    def _answer(self, rows: list[int]) -> Answer:
        letters = len(self.shape.letters)
        text = "".join(self._symbols[row] for row in rows if row <= letters)
        named = (self._symbols[row] for row in rows if row > letters)
        return Answer(" ".join(text.split()), next(named, ""))


def _places(frames: int, width: int) -> Tensor:
    """The transformer's sines and cosines."""
    angles = torch.arange(frames)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
