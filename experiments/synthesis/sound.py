"""Keeping speech in one form, so that neither rate nor loudness tells one system from another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soxr
from msgspec.structs import replace

from corpus import home
from corpus.pipeline.audio.clips import levelled
from corpus.pipeline.audio.samples import to_ms
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.errors import BadFile, writing
from corpus.pipeline.release.sounds import encoded
from experiments.networks.training.examples import Sound
from experiments.runs.clips import Shelf
from experiments.synthesis.models import SPOKEN, Utterance

_FORM = replace(AudioSettings(), max_gain_db=60.0)
_SHORTEST_MS, _LONGEST_MS = 100, 180_000
_SILENCE = 1e-4  # of full scale: a few steps of 16-bit sound

RATE = _FORM.sample_rate


@contextmanager
def scratch() -> Iterator[Path]:
    """On the drive that speech is kept on, and where a removal finds it after a kill."""
    spoken = home.subfolder(SPOKEN)
    with writing(spoken), TemporaryDirectory(dir=spoken, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def check_length(ms: int) -> None:
    if not _SHORTEST_MS <= ms <= _LONGEST_MS:
        raise BadFile(
            f"It lasts under {_SHORTEST_MS / 1000:g} seconds, or over {_LONGEST_MS // 1000}."
        )


def keep(shelf: Shelf, utterance: Utterance, sound: Sound) -> None:
    """Sets the utterance's length, but does not save it. Raises BadFile for what is no speech."""
    samples, rate = sound
    ms = to_ms(len(samples), rate)
    check_length(ms)
    if not np.isfinite(samples).all():
        raise BadFile("Some of its samples are not numbers.")
    if np.abs(samples).max() < _SILENCE:
        raise BadFile("It is silent.")

    samples = samples if rate == RATE else soxr.resample(samples, rate, RATE)
    shelf.put_sound(utterance.prompt_id, encoded(levelled(samples, _FORM), RATE, "flac"))
    utterance.ms = ms
