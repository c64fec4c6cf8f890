from typing import Annotated

from msgspec import Meta, Struct


class PairingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    max_overrun_ms: Annotated[int, Meta(ge=0)] = 50

    pair_score: int = 60  # a best match with fewer points waits for a person
    review_score: int = 35  # with fewer than these it is no match at all
    min_lead: Annotated[int, Meta(ge=1)] = 10  # points over the next best, or it is a tie

    # Files of one name are renditions if their lengths differ by no more than this share,
    max_rendition_gap: Annotated[float, Meta(ge=0, le=1)] = 0.1
    # and start together if by no more than this, which allows for an encoder's padding.
    max_padding_ms: Annotated[int, Meta(ge=0)] = 200
