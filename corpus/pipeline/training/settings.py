"""The paper's recipe, and how it is fitted to a machine."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1, le=10**8)]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Rate = Annotated[float, Meta(gt=0, le=1)]
Share = Annotated[float, Meta(ge=0, le=1)]

# These may change midway through a run.
OF_THE_MACHINE = ("pass_seconds", "cache_gigabytes", "processes", "threads")


class TrainingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """What is None takes the paper's value for the kind of model and the number of languages."""

    epochs: Positive | None = None
    steps: Count | None = None  # given, it rules over `epochs`
    batch_size: Count | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    learning_rate: Rate = 1e-5
    start_factor: Share = 0.05  # of the learning rate, at the first step
    end_factor: Share = 0.05
    warm_up_share: Share = 0.1  # of the steps
    hold_share: Share = 0.5  # the decay takes the rest
    head_learning_rate: Rate = 1e-3  # for a CTC model's output rows, some of which start at random
    weight_decay: Share = 0.01
    max_gradient_norm: Positive = 1.0

    sampling_power: Share = 0.5  # of a language's share of the clips
    dev_checks: Annotated[int, Meta(ge=1, le=1000)] = 10  # spread evenly over the steps
    dev_clips: Count = 2000  # at most, shared evenly between the languages

    frozen_layers: Annotated[int, Meta(ge=0)] = 0  # the encoder's lowest
    kept_layers: Count | None = None  # a CTC encoder loses those above so many
    short_windows: bool = True  # Whisper hears a sample of its padding, not all of it
    own_tokens_only: bool = True  # Whisper spells a new language with its transcripts' tokens

    pass_seconds: Positive | None = None  # of sound in memory at once, while gradients add up
    cache_gigabytes: Annotated[float, Meta(ge=0, le=1e6)] = 20.0
    processes: Count | None = None  # one for each GPU, by default
    threads: Count | None = None  # one for each core, by default

    def __post_init__(self) -> None:
        if self.warm_up_share + self.hold_share > 1:
            raise ValueError("`warm_up_share` and `hold_share` add up to more than 1")


class DecodingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    temperature_step: Share = 0.2  # up to 1. With 0, Whisper decodes once
    max_compression: Positive = 2.4
    min_log_probability: Annotated[float, Meta(le=0)] = -1.0  # the mean over a text's tokens
    no_speech_threshold: Share = 0.6

    def __post_init__(self) -> None:
        if 0 < self.temperature_step < 0.05:
            raise ValueError("`temperature_step` must be 0, or at least 0.05")
