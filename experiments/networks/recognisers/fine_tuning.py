"""The paper's two recipes for recognition."""

import math
from functools import partial

from experiments.networks.checkpoints import Checkpoint
from experiments.networks.recognisers.ctc.task import CtcTask
from experiments.networks.recognisers.families import is_whisper
from experiments.networks.recognisers.whisper.task import WhisperTask
from experiments.networks.training.task import Length, Recipe

_WHISPER = Length(epochs=25, batch_size=32)
_CTC = Length(epochs=50, batch_size=32)
_MULTILINGUAL_STEPS, _MULTILINGUAL_BATCH = 150_000, 128


def recipe_for(checkpoint: Checkpoint) -> Recipe:
    if is_whisper(checkpoint):
        return Recipe(checkpoint.identity, partial(WhisperTask, checkpoint), whisper_length)
    return Recipe(checkpoint.identity, partial(CtcTask, checkpoint), ctc_length)


def whisper_length(clips: int, languages: int) -> Length:
    """The paper's 150,000 steps suit millions of clips, so they are a ceiling here."""
    if languages == 1 or _WHISPER.epochs * clips <= _MULTILINGUAL_STEPS * _WHISPER.batch_size:
        return _WHISPER

    epochs = _MULTILINGUAL_STEPS / math.ceil(clips / _MULTILINGUAL_BATCH)
    return Length(min(epochs, _WHISPER.epochs), _MULTILINGUAL_BATCH)


def ctc_length(clips: int, languages: int) -> Length:
    return _CTC
