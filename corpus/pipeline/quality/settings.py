from typing import Annotated

from msgspec import Meta, Struct

Threshold = Annotated[float, Meta(ge=-100, le=100)]
Error = Annotated[float, Meta(ge=0, le=100)]


class QualitySettings(Struct, frozen=True, forbid_unknown_fields=True):
    min_snr_db: Threshold = 0.0
    min_c50_db: Threshold = 0.0
    # Mean errors for a recording, rounded up. Closer than this to a threshold, a person decides.
    snr_error_db: Error = 3.0
    c50_error_db: Error = 4.0
