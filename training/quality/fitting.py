"""Gradient descent over a fixed set of examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from corpus.pipeline.quality.estimate import HIGHEST_DB
from training.quality.examples import LENGTHS, World, example
from training.quality.network import WIDTH, Network

BATCH = 32
_RATE = 3e-3  # of learning, at its peak


class Batch(NamedTuple):
    features: Tensor
    ratios: Tensor
    quality: Tensor


def batches(random: Generator, world: World, count: int) -> list[Batch]:
    lengths = random.choice(LENGTHS, count, p=[0.3, 0.35, 0.25, 0.1])
    return [_batch(random, world, int(length)) for length in lengths]


def _batch(random: Generator, world: World, length: int) -> Batch:
    examples = [example(random, world, length) for _ in range(BATCH)]
    return Batch(
        torch.from_numpy(np.stack([each.features for each in examples])).half(),
        torch.from_numpy(np.stack([each.ratios for each in examples])).half(),
        torch.tensor([(each.snr, each.c50) for each in examples]),
    )


def fit(random: Generator, train: Sequence[Batch], check: Sequence[Batch], epochs: int) -> Network:
    torch.manual_seed(int(random.integers(2**31)))
    network = Network()
    filters = [each for each in network.parameters() if each.ndim == 3 and len(each) == WIDTH]
    momenta = [torch.zeros_like(each) for each in filters]
    others = [each for each in network.parameters() if not any(each is one for one in filters)]
    adam = torch.optim.AdamW(others, weight_decay=0.02, fused=True)

    for epoch in range(epochs):
        # Normalising by a batch shakes every clip's answer, so the last epochs do without.
        network.train(epoch < 0.7 * epochs)
        for step, index in enumerate(random.permutation(len(train)).tolist()):
            progress = (epoch + step / len(train)) / epochs
            rate = _RATE * min(progress / 0.01, 1 - progress)

            network.zero_grad()
            torch.autograd.backward(_loss(network, train[index]))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)

            adam.param_groups[0]["lr"] = rate
            adam.step()
            for weights, momentum in zip(filters, momenta, strict=True):
                _muon_step(weights, momentum, rate)

        seen, unseen = _errors(network, train[: len(check)]), _errors(network, check)
        print(f"Epoch {epoch + 1}: SNR and C50 err by {seen} dB; on new examples, by {unseen} dB")
    return network


def _muon_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """Keller Jordan's Muon: momentum, made nearly orthogonal. Torch's own refuses convolutions."""
    assert weights.grad is not None
    momentum.lerp_(weights.grad, 0.05)
    update = weights.grad.lerp(momentum, 0.95).flatten(1)

    update /= update.norm() + 1e-12
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update

    weights.detach().mul_(1 - 0.1 * rate).sub_(update.view_as(weights), alpha=2.5 * rate)


def _loss(network: Network, batch: Batch) -> Tensor:
    quality, ratios = network(batch.features.float())

    # Past the top, the speech's own faint noise and room count for more than the simulated ones.
    errors = quality - batch.quality.clamp(max=HIGHEST_DB)
    errors = torch.where(batch.quality > HIGHEST_DB, errors.clamp(max=0), errors)

    # Learning where the speech is, band by band, teaches far faster than one figure for a clip.
    truth = batch.ratios.float()
    misses = ratios - truth.clamp(-1.5, 4)
    is_past = ((truth < -1.5) & (misses < 0)) | ((truth > 4) & (misses > 0))
    return torch.mean(errors.abs().sum(1)) / 10 + 1.5 * torch.mean(misses.abs() * ~is_past)


def _errors(network: Network, some: Sequence[Batch]) -> str:
    """Mean absolute errors, where the truth is from -10 to 30 dB."""
    network.eval()
    with torch.no_grad():
        found = torch.cat([network(batch.features.float())[0] for batch in some])

    truth = torch.cat([batch.quality for batch in some])
    counted = (truth >= -10) & (truth <= 30)
    snr, c50 = ((found - truth).abs() * counted).sum(0) / counted.sum(0)
    return f"{snr:.2f} and {c50:.2f}"
