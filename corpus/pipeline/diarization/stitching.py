"""Joins the windows' voices into tracks, by their agreement where windows overlap."""

import itertools
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from corpus.pipeline.diarization.segmentation import FRAMES, VOICES, Windows

Labels = NDArray[np.int64]  # a number for each window's voices
NOBODY = -1


def stitch(windows: Windows, agreement: float) -> Labels:
    active = windows.activity > 0.5
    labels = np.full((len(active), VOICES), NOBODY)
    fresh = itertools.count()
    for index in range(len(active)):
        for voice in np.flatnonzero(active[index].any(axis=1)):
            if index:
                shift = windows.starts[index] - windows.starts[index - 1]
                before, now = active[index - 1, :, shift:], active[index, voice, : FRAMES - shift]
                shared = (before & now).sum(axis=1) / np.maximum((before | now).sum(axis=1), 1)
                if (
                    shared.max() > agreement
                    and labels[index - 1, shared.argmax()] not in labels[index]
                ):
                    labels[index, voice] = labels[index - 1, shared.argmax()]
                    continue
            labels[index, voice] = next(fresh)
    return labels


def runs(windows: Windows, labels: Labels) -> list[tuple[int, int, int]]:
    taper = np.hamming(FRAMES).astype(np.float32)
    weight, count = np.zeros((2, windows.frames), np.float32)
    members = defaultdict(list)
    for index, start in enumerate(windows.starts):
        weight[start : start + FRAMES] += taper
        count[start : start + FRAMES] += taper * windows.activity[index].sum(axis=0)
        for voice, label in enumerate(labels[index].tolist()):
            if label != NOBODY:
                members[label].append((start, windows.activity[index, voice]))
    count = np.rint(count / weight)

    best, who = np.zeros((2, windows.frames), np.float32), np.full((2, windows.frames), NOBODY)
    for label, own in members.items():
        first, last = own[0][0], own[-1][0] + FRAMES
        score = np.zeros(last - first, np.float32)
        for start, activity in own:
            score[start - first : start - first + FRAMES] += taper * activity
        top, names = best[:, first:last], who[:, first:last]
        second, leads = score > top[1], score > top[0]
        top[1, second], names[1, second] = score[second], label
        top[:, leads], names[:, leads] = top[::-1, leads], names[::-1, leads]
    who[0, count < 1] = who[1, count < 2] = NOBODY

    found = []
    for label, own in members.items():
        first, last = own[0][0], own[-1][0] + FRAMES
        speaks = (who[:, first:last] == label).any(axis=0)
        edges = first + np.flatnonzero(np.diff(speaks, prepend=False, append=False))
        found += [(start, end, label) for start, end in edges.reshape(-1, 2).tolist()]
    return sorted(found)
