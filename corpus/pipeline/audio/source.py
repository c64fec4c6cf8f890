"""Exact stretches of a recording, as mono sound at any sample rate."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soxr

from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.audio.samples import Samples, Track, to_samples
from corpus.pipeline.audio.silencing import Silenced
from corpus.pipeline.audio.tracks import open_track
from corpus.pipeline.errors import BadFile
from corpus.pipeline.spans import Span

_BLOCK_FRAMES = 1 << 15  # small enough to stay in the processor's cache while it is unpacked
_PIECE_MS = 10_000  # resampled at one go; whole seconds, so that pieces join on a sample
_MARGIN_MS = 20  # heard on each side of a span, so that the resampler's filter meets no edge


@dataclass(frozen=True)
class Source:
    """An open recording, for one thread at a time."""

    info: AudioInfo
    track: Track
    is_copy: bool = field(default=False, kw_only=True)  # decoded into the cache

    def read(self, span: Span, rate: int, channel: int | None = None) -> Samples:
        """Exactly the span's length in samples. Time outside the recording is silence.

        With no `channel`, the recording's `mix_channel` is used, or else the average of all.
        """
        samples = np.empty(to_samples(max(0, span.length), rate), np.float32)
        for start in range(span.start, span.end, _PIECE_MS):
            piece = self._resampled(Span(start, min(start + _PIECE_MS, span.end)), rate, channel)
            first = to_samples(start - span.start, rate)
            samples[first : first + len(piece)] = piece
        return samples

    def _resampled(self, span: Span, rate: int, channel: int | None) -> Samples:
        if rate == self.track.rate:
            return np.concatenate(list(self.blocks(span, channel)))

        wider = Span(span.start - _MARGIN_MS, span.end + _MARGIN_MS)
        samples = np.concatenate(list(self.blocks(wider, channel)))
        resampled: Samples = soxr.resample(samples, self.track.rate, rate, quality="HQ")

        margin = to_samples(_MARGIN_MS, rate)
        return resampled[margin : margin + to_samples(span.length, rate)]

    def blocks(self, span: Span, channel: int | None = None) -> Iterator[Samples]:
        """The span at the recording's own rate, a little at a time."""
        track = self.track
        if channel is None:
            channel = self.info.mix_channel
        elif not 0 <= channel < track.channels:
            raise BadFile(f"The recording has no channel {channel + 1}: it has {track.channels}.")

        first = to_samples(span.start, track.rate)
        last = first + to_samples(span.length, track.rate)
        for start in range(first, last, _BLOCK_FRAMES):
            end = min(start + _BLOCK_FRAMES, last)
            low, high = max(start, 0), min(end, track.frames)
            if (low, high) == (start, end):
                yield track.read(start, end - start, channel)
            elif low < high:
                yield np.pad(track.read(low, high - low, channel), (low - start, end - high))
            else:
                yield np.zeros(end - start, np.float32)


@contextmanager
def open_audio(
    path: Path, info: AudioInfo, cache: Path, silenced: Sequence[Span] = ()
) -> Iterator[Source]:
    """Compressed audio and video are first decoded, once, into files whose names start `cache`."""
    with open_track(path) as track:
        if track:
            yield Source(info, Silenced(track, silenced) if silenced else track)
            return

    from corpus.pipeline.audio.decoded import open_decoded  # FFmpeg is slow to load

    with open_decoded(path, info, cache, silenced) as track:
        yield Source(info, track, is_copy=True)
