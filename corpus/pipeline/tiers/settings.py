from msgspec import Struct


class TierSettings(Struct, frozen=True, forbid_unknown_fields=True):
    accept_from: int = 70
    review_from: int = 50
