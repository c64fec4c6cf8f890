"""Dilated convolutions over time, which share out each band's power between speech and noise."""

from pathlib import Path

import torch
from torch import Tensor, nn

from corpus.pipeline.quality.features import BANDS, BANDS_IN_GROUP, FEATURES, GROUPS

WIDTH = 64
_DILATIONS = (1, 2, 4, 8, 1, 2)


class Block(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.near = nn.Conv1d(WIDTH, WIDTH, 3, padding=dilation, dilation=dilation, bias=False)
        self.whole = nn.Linear(WIDTH, WIDTH)
        self.norm = nn.BatchNorm1d(WIDTH)

    def forward(self, state: Tensor, weights: Tensor) -> Tensor:
        summary = self.whole((state * weights).sum(2))[:, :, None]
        return state + torch.relu(self.norm(self.near(state) + summary))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Sequential(
            nn.Conv1d(FEATURES + BANDS, WIDTH, 2, stride=2, bias=False),
            nn.BatchNorm1d(WIDTH),
            nn.ReLU(),
        )
        self.blocks = nn.ModuleList(Block(dilation) for dilation in _DILATIONS)
        self.frames = nn.Conv1d(WIDTH, GROUPS + 1, 1)
        self.clip = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 2))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From clips by frames by features: each clip's SNR and C50, and the ratios behind them."""
        features = features.transpose(1, 2)
        levels, heights = features[:, :BANDS], features[:, BANDS : 2 * BANDS]
        inside = _paired(features[:, -1:])
        weights = inside / inside.sum(2, keepdim=True)

        # A room shows in how fast each band can fall.
        falls = torch.relu(levels[:, :, :-2] - levels[:, :, 2:]).clamp(max=3)
        scaled = [levels / 2 + 1.5, heights.clamp(-2, 6) / 2 - 0.7, features[:, 2 * BANDS :] - 0.7]
        state = self.entry(torch.cat([*scaled, nn.functional.pad(2 * falls, (2, 0))], 1))
        for block in self.blocks:
            state = block(state, weights)
        frames = self.frames(state) / 2

        power = _grouped(10**levels)
        ratios = frames[:, :GROUPS] + torch.log10(power / _grouped(10 ** (levels - heights))) - 1
        speech = (power * weights * torch.sigmoid(2.3026 * ratios)).sum((1, 2))
        noise = (power * weights * torch.sigmoid(-2.3026 * ratios)).sum((1, 2))
        snr = torch.log10((speech + 1e-7) / (noise + 1e-7))

        attended = (state * torch.softmax(frames[:, GROUPS:], 2)).sum(2)
        extra, c50 = self.clip(torch.cat([attended, (state * weights).sum(2)], 1) / 2).unbind(1)
        return 10 * torch.stack([snr + extra / 4, c50 + 1], 1), ratios.transpose(1, 2)


def _paired(rows: Tensor) -> Tensor:
    return nn.functional.avg_pool1d(rows, 2)


def _grouped(bands: Tensor) -> Tensor:
    return nn.functional.avg_pool2d(bands[:, None], (BANDS_IN_GROUP, 2))[:, 0] * BANDS_IN_GROUP


def export(network: Network, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (torch.ones(1, 128, FEATURES),),
        path,
        input_names=["features"],
        output_names=["quality", "ratios"],
        dynamic_axes={"features": {1: "frames"}, "ratios": {1: "pairs"}},
        opset_version=17,
        dynamo=False,
    )
