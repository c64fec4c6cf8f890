from typing import Annotated

from msgspec import Meta, Struct

Seconds = Annotated[float, Meta(ge=0, le=600)]


class DiarizationSettings(Struct, frozen=True, forbid_unknown_fields=True):
    # From one 10 s window of the segmentation model to the next.
    step_seconds: Annotated[float, Meta(ge=0.5, le=5)] = 5.0
    # The mean cosine similarity from which two groups of voice samples are one speaker.
    same_speaker_similarity: Annotated[float, Meta(ge=-1, le=1)] = 0.4


class ClipSettings(Struct, frozen=True, forbid_unknown_fields=True):
    overlap_seconds: Seconds = 0.5  # an overlap this long is cut out
    merge_gap_seconds: Seconds = 1.0
    min_seconds: Seconds = 0.3  # a clip must be longer
    max_seconds: Annotated[float, Meta(ge=1, le=600)] = 30.0

    def __post_init__(self) -> None:
        if self.max_seconds < 2 * self.min_seconds + 0.01:
            raise ValueError("`max_seconds` must be over twice `min_seconds`")
