"""A file of log-probabilities for one channel of a recording, filled in as they are asked for.

Each frame has a fixed place, so several workers can fill it at once. Every value is negative, so
a zero marks a frame that nobody has written whole.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from corpus.pipeline.alignment.emissions import LogProbs
from corpus.pipeline.errors import writing

_STORED = np.dtype("<f2")
_HIGHEST = -1e-4

# Given a frame, those of the window that holds it, and their log-probabilities.
Listen = Callable[[int], tuple[range, LogProbs]]


def stored_frames(path: Path, wanted: range, columns: int, listen: Listen) -> LogProbs:
    """The same values, whether they were just heard or have been read back."""
    row_bytes = columns * _STORED.itemsize
    rows = np.zeros((len(wanted), columns), _STORED)
    with writing(path):
        path.touch()  # which also marks it as used
        file = path.open("r+b")

    with file:
        file.seek(wanted.start * row_bytes)
        file.readinto(rows.reshape(-1).view(np.uint8).data)

        reached = 0
        for frame in (wanted.start + np.flatnonzero(~(rows < 0).all(axis=1))).tolist():
            if frame < reached:
                continue

            own, heard = listen(frame)
            new = np.minimum(heard, _HIGHEST).astype(_STORED)
            with writing(path):
                file.seek(own.start * row_bytes)
                file.write(new.tobytes())
                file.flush()

            first, reached = max(own.start, wanted.start), min(own.stop, wanted.stop)
            shared = new[first - own.start : reached - own.start]
            rows[first - wanted.start : reached - wanted.start] = shared
    return rows.astype(np.float32)
