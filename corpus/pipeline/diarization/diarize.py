"""Who speaks when in one recording."""

import functools
import math
import statistics
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from corpus.pipeline.audio.source import Source
from corpus.pipeline.audio.voice import speech_probabilities
from corpus.pipeline.diarization.embedding import embed
from corpus.pipeline.diarization.linking import link
from corpus.pipeline.diarization.segmentation import RATE, levelled, segment
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import stitch
from corpus.pipeline.diarization.stretches import Stretch, stretches
from corpus.pipeline.diarization.turns import Diarization, Turn
from corpus.pipeline.spans import Span, merged

_SHORTEST_MS = 250  # of a recording that could hold a word
_HEARD_MS = 10_000  # of a stretch, to tell speech from music


def diarize(
    source: Source,
    segmentation: Path,
    embedding: Path | None,
    settings: DiarizationSettings,
    device: str = "cpu",
    threads: int = 1,
) -> Diarization:
    """With no `embedding`, a new number starts wherever the speaker may have changed."""
    if source.info.duration_ms < _SHORTEST_MS:
        return Diarization((), linked=bool(embedding))

    windows = segment(source, segmentation, settings.step_seconds, device, threads)
    longest_seconds = settings.check_seconds if embedding else math.inf
    found = stretches(stitch(windows, settings), longest_seconds, settings)
    found = _without_music(source, found, settings.voice_probability)

    speakers: Iterable[int] = range(len(found))
    if embedding and found:
        vectors_of = functools.partial(embed, source, embedding, device, threads)
        speakers = link(found, vectors_of, settings)
    return Diarization(_turns(found, speakers, source.info.duration_ms), linked=bool(embedding))


def _without_music(source: Source, found: list[Stretch], least: float) -> list[Stretch]:
    """The segmentation model takes some instruments for voices. Silero must hear each track too."""
    spoken: set[int] = set()
    for span, track, _ in found:
        if track not in spoken:
            opening = Span(span.start, min(span.end, span.start + _HEARD_MS))
            sound = levelled(source.read(opening, RATE))
            if statistics.fmean(speech_probabilities(sound)) >= least:
                spoken.add(track)
    return [stretch for stretch in found if stretch.track in spoken]


def _turns(found: list[Stretch], speakers: Iterable[int], duration_ms: int) -> tuple[Turn, ...]:
    spans_of: dict[int, list[Span]] = defaultdict(list)
    for stretch, speaker in zip(found, speakers, strict=True):
        if stretch.span.start < duration_ms:
            spans_of[speaker].append(Span(stretch.span.start, min(stretch.span.end, duration_ms)))

    numbered = enumerate(spans_of.values())
    return tuple(sorted(Turn(span, number) for number, spans in numbered for span in merged(spans)))
