"""What a user can change about proposing better times."""

from typing import Annotated

from msgspec import Meta, Struct

_Milliseconds = Annotated[int, Meta(ge=10, le=60_000)]


class RealignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    min_shift_ms: _Milliseconds = 300  # a whole file that is out by less is left alone
    min_lines: Annotated[int, Meta(ge=3, le=30)] = 6  # that must bear a correction out
    min_share: Annotated[float, Meta(gt=0, le=1)] = 0.5  # likewise, of those listened for
    min_clipped_ms: _Milliseconds = 200  # of a line's speech that lies outside it
    min_slack_ms: _Milliseconds = 1000  # at one end of a line, beyond its words
