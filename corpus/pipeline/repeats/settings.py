"""What a user can change about finding repeated and machine-made text."""

from msgspec import Struct


class RepeatSettings(Struct, frozen=True, forbid_unknown_fields=True):
    pass
