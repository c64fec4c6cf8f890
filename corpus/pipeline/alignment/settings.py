"""What a user can change about scoring transcripts against their sound."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

DEFAULT_MODEL = "hf-audio/omniasr-ctc-300m-v2"


class AlignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    model: str = ""  # for archives that have no choice of their own; empty for none
    passing_fit: Annotated[float, Meta(gt=0, le=100)] = 2.6
    outlier_spreads: Annotated[float, Meta(ge=0, le=100)] = 2.0
    rank_by: Literal["fit", "worst_frames"] = "fit"
