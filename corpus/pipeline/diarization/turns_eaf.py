"""An ELAN file with an empty annotation for each turn, ready to transcribe."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from corpus.pipeline.annotations.new_eaf import TRANSCRIPTION, NewTier, new_eaf
from corpus.pipeline.diarization.clips import single_speaker_clips
from corpus.pipeline.diarization.settings import ClipSettings
from corpus.pipeline.diarization.turns import Diarization, Turn, speaker_label
from corpus.pipeline.spans import Span


def turns_eaf(
    diarization: Diarization, media: Path, is_video: bool, settings: ClipSettings, now: datetime
) -> bytes:
    tiers = [
        NewTier(f"tx@{speaker}", speaker, TRANSCRIPTION, [(span, "") for span in spans])
        for speaker, spans in _spans_by_speaker(diarization, settings).items()
    ]
    return new_eaf(tiers, media, is_video, now)


def _spans_by_speaker(diarization: Diarization, settings: ClipSettings) -> dict[str, list[Span]]:
    """Each speaker is taken alone, since a transcriber wants overlapping speech too."""
    by_speaker: dict[int, list[Turn]] = defaultdict(list)
    for turn in diarization.turns:
        by_speaker[turn.speaker].append(turn)

    def spans(turns: list[Turn]) -> list[Span]:
        speech = [turn.span for turn in turns]
        return [piece.span for piece in single_speaker_clips(turns, lambda _: speech, settings)]

    found = {speaker_label(speaker): spans(by_speaker[speaker]) for speaker in sorted(by_speaker)}
    return found or {speaker_label(0): []}
