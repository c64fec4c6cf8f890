"""The paper's recipe for speech synthesis, besides what it shares with recognition."""

import math
from typing import Annotated

from msgspec import Meta, Struct

OMNIVOICE = "k2-fsa/OmniVoice"
SHORTEST_SECONDS, LONGEST_SECONDS = 0.3, 30.0  # of a clip that it learns from

_EPOCHS, _MULTILINGUAL_STEPS = 50, 100_000


class SpeechSettings(Struct, frozen=True, forbid_unknown_fields=True):
    batch_seconds: Annotated[float, Meta(gt=0, le=1e5)] = 150.0  # unless `batch_size` is given
    label_percent: Annotated[int, Meta(ge=1, le=100)] = 50  # the surest, if it has pseudo-labels
    decoding_steps: Annotated[int, Meta(ge=1, le=1000)] = 32
    guidance: Annotated[float, Meta(ge=0, le=100)] = 2.0


def paper_length(
    clips: int, languages: int, mean_seconds: float, batch_seconds: float
) -> tuple[float, int]:
    """Epochs, and clips in a step. The paper's 100,000 steps are a ceiling for a small corpus."""
    batch_size = max(round(batch_seconds / mean_seconds), 1)
    if languages == 1:
        return _EPOCHS, batch_size
    return min(_EPOCHS, _MULTILINGUAL_STEPS / math.ceil(clips / batch_size)), batch_size
