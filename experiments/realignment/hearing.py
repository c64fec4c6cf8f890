"""A stored recording, ready to be realigned."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corpus.models import Build, Recording
from corpus.pipeline.alignment.emissions import Spelling
from corpus.pipeline.alignment.scores import is_judgeable
from corpus.pipeline.digests import digest
from corpus.pipeline.realignment.hearing import RATE, Hearing
from corpus.sources import audio_of
from experiments.alignment.hearing import checkpoint_of, heard

if TYPE_CHECKING:
    from experiments.networks.listening import Listener

_VERSION = 1  # raise it when a change gives other proposals or word times


def method_of(build: Build) -> str:
    return digest(_VERSION, checkpoint_of(build).identity, build.settings.realignment)


@contextmanager
def hearing_of(recording: Recording, listener: "Listener") -> Iterator[Hearing]:
    with audio_of(recording.file) as source:
        yield Hearing(
            recording.duration_ms,
            emissions=lambda span, channel: heard(listener, recording.file, span, channel),
            samples=lambda span, channel: source.read(span, RATE, channel),
        )


def spelt(text: str, listener: "Listener") -> Spelling:
    """With no tokens if many of its letters have none, for the rest would be found anywhere."""
    spelling = listener.speller.spell(text)
    return spelling if is_judgeable(spelling) else listener.speller.spell("")
