"""What a user can change about finding repeated and machine-made text."""

from typing import Annotated

from msgspec import Meta, Struct


class RepeatSettings(Struct, frozen=True, forbid_unknown_fields=True):
    min_likeness: Annotated[float, Meta(ge=0.5, le=1)] = 0.85  # 1 less the share of letters edited
    min_letters: Annotated[int, Meta(ge=1)] = 12  # a shorter line is a formula, such as a greeting
