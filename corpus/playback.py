"""What a reviewer hears and sees of a recording."""

import json
from pathlib import Path
from tempfile import NamedTemporaryFile

from corpus import home
from corpus.models import Recording
from corpus.pipeline.audio.clips import encode_clip
from corpus.pipeline.audio.peaks import peaks
from corpus.pipeline.errors import writing
from corpus.pipeline.spans import Span
from corpus.sources import audio_of, cache_stem, caching

MAX_MS = 600_000

_BINS, _CLOSE_BINS = 2000, 1000


def clip(recording: Recording, span: Span, channel: int | None) -> bytes:
    """The very bytes that a release would hold."""
    with audio_of(recording.file) as source:
        return encode_clip(source, span, channel, home.settings().audio)


def close_up(recording: Recording, span: Span) -> list[float]:
    with audio_of(recording.file) as source:
        return peaks(source, span, _CLOSE_BINS)


def waveform(recording: Recording) -> list[float]:
    """Made when it is first asked for."""
    cached = cache_stem(recording.file).with_suffix(".json")
    if not cached.exists():
        with audio_of(recording.file) as source:
            heights = peaks(source, Span(0, recording.duration_ms), _BINS)
        with caching(recording.file), writing(cached):
            with NamedTemporaryFile("w", dir=cached.parent, delete=False) as draft:
                json.dump(heights, draft)
            Path(draft.name).replace(cached)
    return list(json.loads(cached.read_text()))
