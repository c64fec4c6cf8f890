"""Joins the windows' voices into tracks, by their agreement where windows overlap."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.diarization.segmentation import FRAMES, VOICES, Windows
from corpus.pipeline.diarization.settings import DiarizationSettings

_NOBODY = -1
_MATCHINGS = np.array(list(itertools.permutations(range(VOICES))))
_LEAST_AGREEMENT = 0.2  # frames in which both voices speak, over those in which either does
_SHORTEST_RUN = 6  # frames; under 0.1 s is a flicker
_TAPER = np.hamming(FRAMES).astype(np.float32)  # a window knows least at its ends

_Track = list[tuple[int, NDArray[np.float16]]]  # each window's start, and the voice's activity


class Run(NamedTuple):
    """Frames of speech by what the model takes for one voice."""

    start: int
    end: int
    track: int


@dataclass(frozen=True)
class Stitched:
    runs: list[Run]  # in time order
    solo: NDArray[np.bool_]  # whether just one run holds each frame
    doubt: NDArray[np.float32]  # the probability in each frame that not just one voice speaks


def stitch(windows: Windows, settings: DiarizationSettings) -> Stitched:
    tracks = _tracks(windows)

    weight, count, doubt = np.zeros((3, windows.frames), np.float32)
    for start, activity in zip(windows.starts, windows.activity, strict=True):
        frames = slice(start, start + FRAMES)
        total = activity.sum(axis=0, dtype=np.float32)
        weight[frames] += _TAPER
        count[frames] += _TAPER * total
        doubt[frames] += _TAPER * np.minimum(1 + total - 2 * activity.max(axis=0), 1)

    leaders = _leaders(tracks, windows.frames)
    leaders[0, count <= settings.speech_probability * weight] = _NOBODY
    leaders[1, count <= (1 + settings.overlap_probability) * weight] = _NOBODY

    runs, voices = [], np.zeros(windows.frames, np.int8)
    for number, track in enumerate(tracks):
        first, last = _extent(track)
        speaks = (leaders[:, first:last] == number).any(axis=0)
        for start, end in first + true_frames(speaks):
            if end - start >= _SHORTEST_RUN:
                runs.append(Run(int(start), int(end), number))
                voices[start:end] += 1
    return Stitched(sorted(runs), voices == 1, doubt / weight)


def true_frames(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """A row, of start and end, for each unbroken series."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _tracks(windows: Windows) -> list[_Track]:
    tracks: list[_Track] = []
    before: dict[int, _Track] = {}

    for index, start in enumerate(windows.starts):
        activity = windows.activity[index]
        continued = _continued(windows, index) if index else {}
        now = {}
        for voice in np.flatnonzero((activity > 0.5).any(axis=1)).tolist():
            if voice not in continued:
                tracks.append([])
            now[voice] = before[continued[voice]] if voice in continued else tracks[-1]
            now[voice].append((start, activity[voice]))
        before = now
    return tracks


def _continued(windows: Windows, index: int) -> dict[int, int]:
    """For a window's voices, those of the window before that they go on from."""
    shift = windows.starts[index] - windows.starts[index - 1]
    now = windows.activity[index, :, np.newaxis, : FRAMES - shift] > 0.5
    before = windows.activity[index - 1, np.newaxis, :, shift:] > 0.5

    both, either = (now & before).sum(axis=2), (now | before).sum(axis=2)
    best = _MATCHINGS[both[np.arange(VOICES), _MATCHINGS].sum(axis=1).argmax()]
    return {
        voice: earlier
        for voice, earlier in enumerate(best.tolist())
        if both[voice, earlier] > _LEAST_AGREEMENT * either[voice, earlier]
    }


def _leaders(tracks: list[_Track], frames: int) -> NDArray[np.int32]:
    """The likeliest track in each frame, and under it the next. The model hears two at most."""
    scores = np.zeros((2, frames), np.float32)
    leaders = np.full((2, frames), _NOBODY, np.int32)

    for number, track in enumerate(tracks):
        first, last = _extent(track)
        score = np.zeros(last - first, np.float32)
        for start, activity in track:
            score[start - first : start - first + FRAMES] += _TAPER * activity

        best, who = scores[:, first:last], leaders[:, first:last]
        places, leads = score > best[1], score > best[0]
        best[1, places], who[1, places] = score[places], number
        best[:, leads], who[:, leads] = best[::-1, leads], who[::-1, leads]
    return leaders


def _extent(track: _Track) -> tuple[int, int]:
    return track[0][0], track[-1][0] + FRAMES
