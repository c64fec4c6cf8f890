"""Cuts runs of speech into stretches that can be trusted to hold one voice each.

The segmentation model often takes two like voices for one, above all across a pause. It does
waver at the change, though, even where it then decides against one.
"""

from typing import NamedTuple

import numpy as np

from corpus.pipeline.diarization.segmentation import FRAME_MS, frame_time
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import Run, Stitched, true_frames
from corpus.pipeline.spans import Span

_SHORTEST_SOLO = 36  # frames on each side of a cut; under 0.6 s says little of a voice
_EVENNESS = 0.02  # doubt forgone so that a sure run makes few stretches, and so few samples
_MOST_AHEAD = 4000  # frames, about a minute; keeps the time linear if one run lasts for hours


class Stretch(NamedTuple):
    span: Span
    track: int
    solo: Span  # its longest part with no other voice, which may be empty


def stretches(stitched: Stitched, settings: DiarizationSettings) -> list[Stretch]:
    """In time order. None holds more than `check_seconds` of its voice alone."""
    found = []
    waiting = list(stitched.runs)
    while waiting:
        run = waiting.pop()
        if cut := _cut(run, stitched, settings):
            waiting += [run._replace(end=cut), run._replace(start=cut)]
        else:
            span = Span(frame_time(run.start), frame_time(run.end))
            found.append(Stretch(span, run.track, _longest_solo(run, stitched)))
    return sorted(found)


def _cut(run: Run, stitched: Stitched, settings: DiarizationSettings) -> int | None:
    frames = slice(run.start, min(run.end, run.start + _MOST_AHEAD))
    solo = np.cumsum(stitched.solo[frames])
    from_edge = np.minimum(solo, solo[-1] - solo)
    doubt = np.where(from_edge > _SHORTEST_SOLO, stitched.doubt[frames], -1)
    if doubt.max() > settings.change_probability:
        return run.start + int(doubt.argmax())

    longest = settings.check_seconds * 1000 / FRAME_MS
    if solo[-1] > longest:
        return run.start + int((doubt + _EVENNESS * np.minimum(from_edge / longest, 1)).argmax())
    return None


def _longest_solo(run: Run, stitched: Stitched) -> Span:
    solos = run.start + true_frames(stitched.solo[run.start : run.end])
    spans = (Span(frame_time(start), frame_time(end)) for start, end in solos.tolist())
    return max(spans, key=lambda span: span.length, default=Span(0, 0))
