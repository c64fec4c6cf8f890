from typing import Annotated

from msgspec import Meta, Struct


class PairingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    max_overrun_ms: Annotated[int, Meta(ge=0)] = 50
