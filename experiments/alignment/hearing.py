"""What the archive's model hears in a recording. Each moment goes through the network once."""

from functools import partial
from typing import TYPE_CHECKING

from corpus.models import Job, SourceFile
from corpus.pipeline.alignment.emissions import Emissions
from corpus.pipeline.spans import Span
from corpus.sources import audio_of, caching
from experiments import extra
from experiments.alignment import aligner_of
from experiments.alignment.choice import WHAT, offering_a_way_out
from experiments.networks.checkpoints import Checkpoint, find

if TYPE_CHECKING:
    from corpus.models import Build
    from experiments.networks.listening import Listener


def checkpoint_of(build: "Build") -> Checkpoint:
    """It loads no torch. Its Refusal fails the build, so that nothing passes as if checked."""
    with offering_a_way_out():
        extra.require(WHAT)
        return find(aligner_of(build))


def listener_of(job: Job) -> "Listener":
    checkpoint = checkpoint_of(job.build)
    from experiments.networks.listening import listener  # loads torch

    return listener(checkpoint, checkpoint.identity, job.torch_device)


def heard(listener: "Listener", file: SourceFile, span: Span, channel: int | None) -> Emissions:
    """From the first frame at or after zero. Past the recording's end there is silence."""
    with caching(file) as stem:
        return listener.emissions(partial(audio_of, file), stem, span, channel)
