"""What a user can change about how segments are judged."""

from msgspec import Struct

from corpus.pipeline.tiers.settings import Points, Score


class CheckSettings(Struct, frozen=True, forbid_unknown_fields=True):
    accept_from: Score = 70
    review_from: Score = 50
    points: dict[str, Points] = {}  # other points for checks, by the check's name

    def __post_init__(self) -> None:
        if self.review_from > self.accept_from:
            raise ValueError("`review_from` cannot be above `accept_from`")

        for name in self.points:
            from corpus.pipeline.checks.confidence import CHECKS  # which imports this module

            if name not in CHECKS:
                raise ValueError(f"There is no segment check named {name!r}")
