"""What a user can change about finding contact languages."""

from msgspec import Struct


class ContactSettings(Struct, frozen=True, forbid_unknown_fields=True):
    pass
