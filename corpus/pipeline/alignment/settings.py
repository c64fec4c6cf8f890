"""What a user can change about scoring transcripts against their sound."""

from msgspec import Struct


class AlignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    pass
