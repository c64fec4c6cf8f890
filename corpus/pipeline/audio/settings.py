from typing import Annotated

from msgspec import Meta, Struct


class AudioSettings(Struct, frozen=True, forbid_unknown_fields=True):
    sample_rate: Annotated[int, Meta(ge=8_000, le=96_000)] = 24_000
    target_rms_dbfs: Annotated[float, Meta(le=0)] = -23.0
    max_gain_db: Annotated[float, Meta(ge=0)] = 6.0
    peak_dbfs: Annotated[float, Meta(le=0)] = -1.0
    speech_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.5
    # Above this probability even one frame is speech. 1 leaves only Silero's rule of 250 ms.
    sure_speech_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.9
