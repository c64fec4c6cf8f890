"""A recording's sound, as far as its clips in shards give it."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import soundfile
import soxr

from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.audio.samples import Samples, to_ms, to_samples
from corpus.pipeline.audio.source import Source

_RATE = 8_000


class _Clips:
    """A track with each clip in its place, and silence between."""

    rate, channels, codec = _RATE, 1, "flac"

    def __init__(self, by_first_frame: Mapping[int, Samples]) -> None:
        self._clips = by_first_frame
        self.frames = max(first + len(samples) for first, samples in by_first_frame.items())

    def read(self, start: int, count: int, channel: int | None) -> Samples:
        block = np.zeros(count, np.float32)
        for first, samples in self._clips.items():
            low, high = max(start, first), min(start + count, first + len(samples))
            if low < high:
                block[low - start : high - start] = samples[low - first : high - first]
        return block


def stored_sound(shards: Iterable[Path], key: str, enough_ms: int) -> Source | None:
    """At a telephone's quality, from about `enough_ms` of clips. None if none can be read."""
    clips: dict[int, Samples] = {}
    wanted = to_samples(enough_ms, _RATE)
    for start_ms, samples in (clip for shard in shards for clip in _clips_in(shard, key)):
        if clips.setdefault(to_samples(start_ms, _RATE), samples) is samples:
            wanted -= len(samples)
        if wanted <= 0:
            break
    if not clips:
        return None

    track = _Clips(clips)
    info = AudioInfo(to_ms(track.frames, _RATE), _RATE, 1, track.codec, True, False, None)
    return Source(info, track)


def _clips_in(path: Path, key: str) -> Iterator[tuple[int, Samples]]:
    """With each one's start. A damaged shard gives what comes before the damage."""
    with (
        suppress(OSError, pa.ArrowException, soundfile.SoundFileError),
        pq.ParquetFile(path) as shard,
    ):
        for group in range(shard.num_row_groups):
            ids = shard.read_row_group(group, ["id"], use_threads=False)["id"].to_pylist()
            own = {at: one for at, one in enumerate(ids) if one.startswith(f"{key}_")}
            if not own:
                continue

            audio = shard.read_row_group(group, ["audio"], use_threads=False)["audio"]
            for at, clip_id in own.items():
                flac = io.BytesIO(audio[at].as_py()["bytes"])
                samples, rate = soundfile.read(flac, dtype="float32")
                yield int(clip_id.split("_")[1]), soxr.resample(samples, rate, _RATE)
