"""What a user can change about scoring transcripts against their sound."""

from msgspec import Struct

DEFAULT_MODEL = "hf-audio/omniasr-ctc-300m-v2"


class AlignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    model: str = ""  # for archives that have no choice of their own; empty for none
