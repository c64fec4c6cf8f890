"""What a user can change about proposing better times."""

from msgspec import Struct


class RealignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    pass
