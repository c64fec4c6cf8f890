"""Who speaks when."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from corpus.pipeline.spans import Span


class Turn(NamedTuple):
    span: Span
    speaker: int  # from 0, in the order in which they first speak
    doubtful: bool = False  # it may be by someone else than this speaker's turn before


@dataclass(frozen=True)
class Diarization:
    """Turns in time order. Those of different speakers may overlap."""

    turns: tuple[Turn, ...]
    linked: bool  # if not, the speakers are only guessed


def speaker_label(speaker: int) -> str:
    return f"S{speaker + 1}"


def rttm(name: str, diarization: Diarization) -> str:
    """A line for each turn. Spaces part RTTM's fields, so those in `name` become underscores."""
    name = re.sub(r"\s", "_", name)
    return "".join(
        f"SPEAKER {name} 1 {span.start / 1000:.3f} {span.length / 1000:.3f} "
        f"<NA> <NA> {speaker_label(speaker)} <NA> <NA>\n"
        for span, speaker, _ in diarization.turns
    )
