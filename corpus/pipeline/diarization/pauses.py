"""Takes silence out of turns.

The segmentation model starts a little early, ends a little late, and bridges short pauses. Where
the background is far below the voice, loudness shows the true edges. In noise, nothing is cut.
"""

from bisect import bisect_left

import numpy as np

from corpus.pipeline.audio.samples import Samples, decibels
from corpus.pipeline.diarization.segmentation import frame_time
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import true_frames
from corpus.pipeline.spans import Span, Timeline

_LOUD = 0.9  # the quantile of a turn's frames that stands for its level, and that no click moves


def without_pauses(turn: Span, loudness: Samples, settings: DiarizationSettings) -> list[Span]:
    """`loudness` has the RMS of each frame of the recording."""
    first, last = (bisect_left(range(len(loudness)), time, key=frame_time) for time in turn)
    own = loudness[first:last]
    silent = own < np.quantile(own, _LOUD) * decibels(-settings.silence_db)

    pauses = []
    for start, end in (first + true_frames(silent)).tolist():
        pause = Span(frame_time(start), frame_time(end))
        if start == first or end == last or pause.length >= settings.pause_seconds * 1000:
            pauses.append(pause)
    return Timeline(pauses).gaps(turn)
