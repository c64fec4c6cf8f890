"""A task that needs no transformers: a line fitted to points, each of which is an example's id."""

from functools import partial

import torch
from safetensors.torch import load_file, save_file

from experiments.networks.training.examples import Example
from experiments.networks.training.task import Length, Recipe, Task


class Line(Task):
    def __init__(self, examples, settings, cache, dropout=0.0, room=100):
        super().__init__()
        self.line, self.dropout = torch.nn.Linear(1, 1), torch.nn.Dropout(dropout)
        self.room = room  # examples that fit in its memory

    def forward(self, examples):
        if len(examples) > self.room:
            raise torch.OutOfMemoryError
        return self._misses(examples).square().sum()

    def errors(self, examples):
        return [(round(abs(miss) * 1000), 1000) for miss in self._misses(examples).tolist()]

    def save(self, folder):
        folder.mkdir()
        save_file(self.line.state_dict(), folder / "line.safetensors")

    def _misses(self, examples):
        given = torch.tensor([[float(one.id)] for one in examples])
        wanted = torch.tensor([float(one.text) for one in examples])
        return self.line(self.dropout(given))[:, 0] - wanted


def line_recipe(**options):
    return Recipe("line", partial(Line, **options), _length)


def points(count, slope=3.0, language="mdw"):
    places = [number / count for number in range(count)]
    return [Example(str(x), language, str(slope * x), 1 + x, None) for x in places]


def fitted(folder):
    """Its slope and its intercept."""
    line = load_file(folder / "model" / "line.safetensors")
    return float(line["weight"]), float(line["bias"])


def _length(clips, languages):
    return Length(epochs=25, batch_size=4)
