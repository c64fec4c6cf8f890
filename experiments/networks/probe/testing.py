"""What trained probes make of clips. The encoder hears each once, and nothing is kept of it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import torch

from corpus.pipeline.probing.tasks import Head
from experiments.networks.probe.encoders import Encoder
from experiments.networks.probe.network import Answer, Probe
from experiments.networks.training.examples import Example


def answers_to(
    examples: Iterable[Example], encoder: Encoder, heads: Sequence[Head], folder: Path
) -> Iterator[dict[str, Answer]]:
    """For each, by task. Give them in order of language, so that each probe is loaded once."""
    probes: dict[Head, Probe] = {}
    for language, own in groupby(examples, lambda one: one.language):
        probes = {
            head: probes.get(head) or Probe.load(folder, head.name).to(encoder.device)
            for head in heads
            if language in head.languages
        }
        for example in own:
            states = [encoder.states(example)]
            with torch.no_grad():
                answers = {head.task: probe.answers(states)[0] for head, probe in probes.items()}
            yield answers
