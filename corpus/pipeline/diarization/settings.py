from typing import Annotated

from msgspec import Meta, Struct

Probability = Annotated[float, Meta(gt=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=600)]


class DiarizationSettings(Struct, frozen=True, forbid_unknown_fields=True):
    # From one 10 s window of the segmentation model to the next.
    step_seconds: Annotated[float, Meta(ge=0.5, le=5)] = 5.0
    speech_probability: Probability = 0.5
    overlap_probability: Probability = 0.3  # low, since a missed overlap spoils a clip
    # Silero's mean probability of speech that a voice must reach somewhere. 0 lets music in.
    voice_probability: Annotated[float, Meta(ge=0, le=1)] = 0.35
    # A run of speech is cut where the model doubts this much that one voice goes on.
    change_probability: Probability = 0.3
    # A voice is checked at least this often, by a sample of this length.
    check_seconds: Annotated[float, Meta(ge=2, le=60)] = 4.0
    sample_seconds: Annotated[float, Meta(ge=0.75, le=5)] = 1.0
    # The mean cosine similarity from which two groups of samples are one speaker.
    same_speaker_similarity: Annotated[float, Meta(ge=-1, le=1)] = 0.33
    # With no embedding network: the squared distances between timbres up to which two groups of
    # stretches are one speaker, and two stretches may share a clip.
    same_speaker_distance: Annotated[float, Meta(ge=0, le=1000)] = 8.0
    same_clip_distance: Annotated[float, Meta(ge=0, le=1000)] = 15.0
    # Sound this far below a turn's level is cut from its edges, and from within if it lasts.
    silence_db: Annotated[float, Meta(ge=10, le=200)] = 36.0
    pause_seconds: Seconds = 0.3


class ClipSettings(Struct, frozen=True, forbid_unknown_fields=True):
    overlap_seconds: Seconds = 0.5  # an overlap this long is cut out
    merge_gap_seconds: Seconds = 1.0
    min_seconds: Seconds = 0.3  # a clip must be longer
    max_seconds: Annotated[float, Meta(ge=1, le=600)] = 30.0

    def __post_init__(self) -> None:
        if self.max_seconds < 2 * self.min_seconds + 0.01:
            raise ValueError("`max_seconds` must be over twice `min_seconds`")
