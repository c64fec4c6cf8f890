"""A probe that is small enough to train in a test."""

import msgspec

from corpus.pipeline.probing.settings import ProbeSettings

SMALL = ProbeSettings(
    projection=16, conv_channels=4, width=32, inner_width=32, attention_heads=2, layers=1
)
QUICK = msgspec.structs.asdict(SMALL) | {"steps": 2, "batch_size": 2, "dev_checks": 1, "threads": 1}
