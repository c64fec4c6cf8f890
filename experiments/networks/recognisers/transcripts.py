"""What a recogniser wrote, and whether to trust it."""

import zlib
from dataclasses import dataclass
from enum import StrEnum

from corpus.pipeline.training.settings import DecodingSettings


class Doubt(StrEnum):
    NO_SPEECH = "no_speech"  # the text is empty
    REPETITIVE = "repetitive"  # it compresses too well, or never came to an end
    UNLIKELY = "unlikely"  # its mean log-probability is too low


@dataclass(frozen=True, slots=True)
class Transcript:
    id: str
    text: str  # in NFC
    confidence: float  # the mean probability of its tokens
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """Of a clip, or of one piece of a long clip."""

    text: str
    probabilities: tuple[float, ...]
    doubt: Doubt | None


def doubt_of(text: str, log_probability: float, settings: DecodingSettings) -> Doubt | None:
    if not text:
        return Doubt.NO_SPEECH

    written = text.encode()
    if len(written) / len(zlib.compress(written)) > settings.max_compression:
        return Doubt.REPETITIVE
    return Doubt.UNLIKELY if log_probability < settings.min_log_probability else None
