"""Training one probe. The encoder hears each clip once, for all epochs and all tasks."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from corpus.pipeline.digests import digest
from corpus.pipeline.probing.settings import ProbeSettings
from corpus.pipeline.probing.tasks import Head
from corpus.pipeline.scoring.errors import comparable, count
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.probe.encoders import Encoder
from experiments.networks.probe.network import Probe, Shape
from experiments.networks.training.examples import Example
from experiments.networks.training.features import FeatureCache
from experiments.networks.training.task import Length, Recipe, Task

_LENGTH = Length(epochs=1, batch_size=32)  # its settings always give the steps


class ProbeTask(Task):
    def __init__(
        self,
        encoder: Encoder,
        head: Head,
        own: ProbeSettings,
        examples: Sequence[Example],
        settings: TrainingSettings,
        cache: FeatureCache,
    ) -> None:
        super().__init__()
        self._encoder, self._identity = encoder, encoder.identity
        self._head, self._cache = head, cache
        self._texts = {one.id: comparable(one.text) for one in examples}

        layers, _, features = self._states(examples[0]).shape
        letters = tuple(sorted(set().union(*self._texts.values()))) if head.writes else ()
        languages = head.languages if head.identifies else ()
        self.probe = Probe(Shape(layers, features, letters, languages, own))

    def forward(self, examples: Sequence[Example]) -> Tensor:
        scores, lengths = self.probe([self._states(one) for one in examples])
        wanted = [self.probe.rows(self._texts[one.id], one.language) for one in examples]
        return nn.functional.ctc_loss(
            scores.float().log_softmax(2).transpose(0, 1),
            torch.tensor([row for rows in wanted for row in rows], device=scores.device),
            torch.tensor(lengths),
            torch.tensor([len(rows) for rows in wanted]),
            reduction="sum",
            zero_infinity=True,  # a doubled letter takes a frame more
        )

    def errors(self, examples: Sequence[Example]) -> list[tuple[int, int]]:
        """A language counts as one more character."""
        head, counts = self._head, []
        answers = self.probe.answers([self._states(one) for one in examples])
        for example, answer in zip(examples, answers, strict=True):
            wrong, chars = count(example.text, answer.text)[:2] if head.writes else (0, 0)
            is_mistaken = head.identifies and answer.language != example.language
            counts.append((wrong + is_mistaken, chars + head.identifies))
        return counts

    def save(self, folder: Path) -> None:
        self.probe.save(folder, self._head.name)

    def _states(self, example: Example) -> Tensor:
        work_out = partial(self._encoder.states, example)
        return self._cache.get(f"{self._identity} {example.id}", work_out, torch.float16)


def recipe_for(encoder: Encoder, head: Head, own: ProbeSettings, features: Path) -> Recipe:
    name = digest(encoder.identity, head, own)
    return Recipe(name, partial(ProbeTask, encoder, head, own), _length, features)


def _length(clips: int, languages: int) -> Length:
    return _LENGTH
