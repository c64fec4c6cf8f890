"""A slice of a recogniser's training, with no run around it."""

from experiments.networks.checkpoints import find
from experiments.networks.recognisers.fine_tuning import recipe_for
from experiments.networks.training.loop import train


def fine_tune(model, *given, **named):
    return train(recipe_for(find(model)), *given, **named)
