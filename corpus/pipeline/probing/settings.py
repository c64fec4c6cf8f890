"""ML-SUPERB's recipe, as ESPnet's configurations have it."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from corpus.pipeline.errors import Refusal
from corpus.pipeline.training.settings import TrainingSettings

FILTERBANK = "filterbank"
MOST_MINUTES = 600

Size = Annotated[int, Meta(ge=1, le=4096)]

# ESPnet adds up four batches of 8, and holds its rate constant.
TRAINING = TrainingSettings(
    batch_size=32,
    learning_rate=1e-4,
    warm_up_share=0,
    hold_share=1,
    weight_decay=1e-6,
    max_gradient_norm=5,
    sampling_power=1,
)
OF_FINE_TUNING = (
    "head_learning_rate",
    "frozen_layers",
    "kept_layers",
    "short_windows",
    "own_tokens_only",
)

_SIZE = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?)[\s_-]*(?:(h|hrs?|hours?)|m|mins?|minutes?)")


class ProbeSettings(Struct, frozen=True, forbid_unknown_fields=True):
    held_out_minutes: Annotated[float, Meta(gt=0, le=MOST_MINUTES)] = 10.0  # for dev, and for test
    longest_seconds: Annotated[float, Meta(ge=1, le=30)] = 20.0  # of a clip

    projection: Annotated[int, Meta(ge=7, le=4096)] = 80
    spec_augment: bool = True
    conv_channels: Size = 256  # of the subsampling, which is most of the probe's work
    width: Size = 256
    inner_width: Size = 1024
    attention_heads: Size = 8
    layers: Annotated[int, Meta(ge=1, le=24)] = 2
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1

    def __post_init__(self) -> None:
        if self.width % self.attention_heads or self.width % 2:
            raise ValueError("`width` must be even, and a multiple of `attention_heads`")


class ProbeOptions(ProbeSettings, frozen=True, kw_only=True):
    """With what a probe is asked for by other means than a setting."""

    minutes: float  # of each language, to train on
    tasks: tuple[str, ...]
    weights: str = ""  # a digest, if the encoder is a folder, whose files may change


def minutes_in(size: str) -> float:
    found = _SIZE.fullmatch(size.strip().lower())
    minutes = float(found[1].replace(",", ".")) * (60 if found[2] else 1) if found else 0
    if not 0 < minutes <= MOST_MINUTES:
        raise Refusal(
            f"The size cannot be “{size[:50]}”. Give it with its unit, such as 10min or 1h, "
            f"up to {MOST_MINUTES // 60}h."
        )
    return minutes


def size_of(minutes: float) -> str:
    return f"{minutes:g} min" if minutes % 60 else f"{minutes / 60:g} h"
