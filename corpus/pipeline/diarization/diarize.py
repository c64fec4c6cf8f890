"""Who speaks when in one recording."""

import functools
import statistics
from pathlib import Path

from corpus.pipeline.audio.source import Source
from corpus.pipeline.audio.voice import speech_probabilities
from corpus.pipeline.diarization.embedding import embed
from corpus.pipeline.diarization.guessing import doubtful, guess
from corpus.pipeline.diarization.linking import link, sample
from corpus.pipeline.diarization.pauses import without_pauses
from corpus.pipeline.diarization.segmentation import RATE, levelled, segment
from corpus.pipeline.diarization.settings import DiarizationSettings
from corpus.pipeline.diarization.stitching import stitch
from corpus.pipeline.diarization.stretches import Stretch, stretches
from corpus.pipeline.diarization.timbre import timbres
from corpus.pipeline.diarization.turns import Diarization, Turn
from corpus.pipeline.spans import Span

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
    """With no `embedding`, the speakers are guessed, and some turns are marked as doubtful."""
    if source.info.duration_ms < _SHORTEST_MS:
        return Diarization((), linked=bool(embedding))

    # With no embeddings to correct them, the tracks are worth the time that embedding would take.
    step_seconds = settings.step_seconds if embedding else settings.step_seconds / 2
    windows = segment(source, segmentation, step_seconds, device, threads)
    found = stretches(stitch(windows, settings), settings)
    found = [stretch for stretch in found if stretch.span.start < source.info.duration_ms]
    found = _without_music(source, found, settings.voice_probability)
    if not found:
        return Diarization((), linked=bool(embedding))

    if embedding:
        vectors_of = functools.partial(embed, source, embedding, device, threads)
        speakers, doubts = link(found, vectors_of, settings), [False] * len(found)
    else:
        voices = timbres(source, [sample(stretch, settings.check_seconds) for stretch in found])
        speakers = guess(found, voices, settings)
        doubts = doubtful(found, speakers, voices, settings)

    turns = [
        Turn(part, speaker, doubt and not index)
        for span, speaker, doubt in _turns(found, speakers, doubts, source.info.duration_ms)
        for index, part in enumerate(without_pauses(span, windows.loudness, settings))
    ]
    return Diarization(_numbered(sorted(turns)), linked=bool(embedding))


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


def _turns(
    found: list[Stretch], speakers: list[int], doubts: list[bool], duration_ms: int
) -> list[Turn]:
    """A speaker's stretches that touch are one turn, since a cut there could fall in a word."""
    turns: list[Turn] = []
    latest: dict[int, int] = {}
    for stretch, speaker, doubt in zip(found, speakers, doubts, strict=True):
        span = Span(stretch.span.start, min(stretch.span.end, duration_ms))
        if speaker in latest and (before := turns[latest[speaker]]).span.end == span.start:
            turns[latest[speaker]] = before._replace(span=Span(before.span.start, span.end))
        else:
            latest[speaker] = len(turns)
            turns.append(Turn(span, speaker, doubt))
    return turns


def _numbered(turns: list[Turn]) -> tuple[Turn, ...]:
    order = list(dict.fromkeys(turn.speaker for turn in turns))
    return tuple(turn._replace(speaker=order.index(turn.speaker)) for turn in turns)
