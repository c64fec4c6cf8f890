"""What the archive's model hears in a recording. Each moment goes through the network once."""

from contextlib import ExitStack
from functools import cache, partial
from typing import TYPE_CHECKING

from corpus.cache import HEARD
from corpus.models import Job, SourceFile
from corpus.pipeline.alignment.emissions import Emissions, LogProbs, frames_of
from corpus.pipeline.alignment.store import stored_frames
from corpus.pipeline.alignment.windows import Windows
from corpus.pipeline.digests import digest
from corpus.pipeline.spans import Span
from corpus.sources import audio_of, cache_stem
from experiments import extra
from experiments.alignment import aligner_of
from experiments.networks.checkpoints import Checkpoint, find

if TYPE_CHECKING:
    from corpus.models import Build
    from experiments.networks.listening import Listener


def checkpoint_of(build: "Build") -> Checkpoint:
    """It loads no torch. Its Refusal fails the build, so that nothing passes as if checked."""
    extra.require("Checking transcripts against their sound")
    return find(aligner_of(build))


def listener_of(job: Job) -> "Listener":
    checkpoint = checkpoint_of(job.build)
    from experiments.networks.listening import listener  # loads torch

    return listener(checkpoint, checkpoint.identity, job.worker.device if job.worker else "cpu")


def heard(listener: "Listener", file: SourceFile, span: Span, channel: int | None) -> Emissions:
    """From the first frame at or after zero. Past the recording's end there is silence."""
    name = f".{digest(listener.identity, channel)}{HEARD}"
    frames = frames_of(span, listener.frame_ms)

    with ExitStack() as stack:

        @cache
        def windows() -> Windows:
            source = stack.enter_context(audio_of(file))
            read = partial(source.read, rate=listener.rate, channel=channel)
            return Windows(read, listener.frame_ms)

        def listen(frame: int) -> tuple[range, LogProbs]:
            window = windows().holding(frame)
            return window.frames, listener.in_window(window)

        path, columns = cache_stem(file).with_suffix(name), len(listener.speller.columns)
        rows = stored_frames(path, frames, columns, listen)
    return Emissions(rows, frames.start * listener.frame_ms, listener.frame_ms)
