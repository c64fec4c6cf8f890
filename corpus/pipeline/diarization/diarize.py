"""Who speaks when in one recording."""

from pathlib import Path

import numpy as np

from corpus.pipeline.audio.source import Source
from corpus.pipeline.diarization.features import filterbank
from corpus.pipeline.diarization.segmentation import RATE, frame_time, segment
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import runs, stitch
from corpus.pipeline.diarization.turns import Diarization, Turn
from corpus.pipeline.networks.runtime import batched
from corpus.pipeline.spans import Span


def diarize(
    source: Source,
    segmentation: Path,
    embedding: Path | None,
    settings: DiarizationSettings,
    device: str = "cpu",
    threads: int = 1,
) -> Diarization:
    """With no `embedding`, a speaker who returns after a pause gets a new number."""
    windows = segment(source, segmentation, settings.step_seconds, device, threads)
    turns = []
    for first, last, track in runs(windows, stitch(windows, 0.5)):
        span = Span(frame_time(first), min(frame_time(last), source.info.duration_ms))
        if span.length >= 100:
            turns.append(Turn(span, track))

    speakers: dict[int, int] = {}
    voices: list[np.ndarray] = []
    for span, track in sorted(turns, key=lambda turn: -turn.span.length) if embedding else ():
        if embedding and track not in speakers:
            heard = np.resize(
                source.read(Span(span.start, min(span.end, span.start + 2000)), RATE), 2 * RATE
            )
            voice = batched(embedding, device)(filterbank(heard)[np.newaxis])[0]
            voices.append(voice / np.linalg.norm(voice))
            alike = np.array(voices) @ voices[-1] >= settings.same_speaker_similarity
            speakers[track] = [*speakers.values(), track][alike.argmax()]

    numbers: dict[int, int] = {}
    numbered = [
        Turn(span, numbers.setdefault(speakers.get(track, track), len(numbers)))
        for span, track in turns
    ]
    return Diarization(tuple(numbered), linked=embedding is not None)
